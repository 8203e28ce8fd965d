from castviewer.cli import main

main()
