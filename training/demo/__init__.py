"""Makes the demo, resources/demo.mp4 and its subtitles, with drawn actors: python -m training.demo"""
