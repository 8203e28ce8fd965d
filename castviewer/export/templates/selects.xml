{% macro rate(clock) -%}
<rate><timebase>{{ clock.base }}</timebase><ntsc>{{ "TRUE" if clock.rate.denominator == 1001 else "FALSE" }}</ntsc></rate>
{%- endmacro %}
{% macro timecode(clock) -%}
<timecode>{{ rate(clock) }}<string>{{ clock.timecode(0) }}</string><frame>{{ clock.start }}</frame><displayformat>{{ "DF" if clock.is_drop_frame else "NDF" }}</displayformat></timecode>
{%- endmacro %}
{% macro picture(film, clock) -%}
<samplecharacteristics>{{ rate(clock) }}<width>{{ film.width }}</width><height>{{ film.height }}</height><pixelaspectratio>square</pixelaspectratio></samplecharacteristics>
{%- endmacro %}
{% macro sound(sample_rate) -%}
<samplecharacteristics><depth>16</depth><samplerate>{{ sample_rate }}</samplerate></samplecharacteristics>
{%- endmacro %}
{% macro file(film) %}
  {% set clock = clock_of(film.clip) %}
  {% set source = namespace(channel=0) %}
  <file id="file-{{ film.id }}">
    <name>{{ film.path.name | plain }}</name>
    <pathurl>{{ film.path.absolute().as_uri() | replace("file:///", "file://localhost/") }}</pathurl>
    {{ rate(clock) }}
    <duration>{{ clock.frame(film.duration) }}</duration>
    {{ timecode(clock) }}
    <media>
      <video>{{ picture(film, clock) }}</video>
      {% for stream in film.clip.sounds %}
      <audio>
        {{ sound(stream.sample_rate) }}
        <channelcount>{{ stream.channels }}</channelcount>
        {% for _ in range(stream.channels) %}
        {% set source.channel = source.channel + 1 %}
        <audiochannel><sourcechannel>{{ source.channel }}</sourcechannel></audiochannel>
        {% endfor %}
      </audio>
      {% endfor %}
    </media>
  </file>
{%- endmacro %}
{# Track 0 is the picture, and the rest are sound channels. #}
{% macro clipitem(item, track, clock) %}
<clipitem id="{{ item.id }}-{{ track }}">
  <masterclipid>masterclip-{{ item.film.id }}</masterclipid>
  <name>{{ item.film.path.name | plain }}</name>
  <enabled>TRUE</enabled>
  <duration>{{ clock.frame(item.film.duration) }}</duration>
  {{ rate(clock) }}
  <start>{{ item.start }}</start><end>{{ item.start + item.source | length }}</end>
  <in>{{ item.source.start }}</in><out>{{ item.source.stop }}</out>
  {% if item.introduces_film and not track %}
{{ file(item.film) }}
  {% else %}
  <file id="file-{{ item.film.id }}"/>
  {% endif %}
  {% if track %}
  <sourcetrack><mediatype>audio</mediatype><trackindex>{{ track }}</trackindex></sourcetrack>
  {% endif %}
  {% for place in item.places if item.film.clip.sounds %}
  <link><linkclipref>{{ item.id }}-{{ loop.index0 }}</linkclipref><mediatype>{{ "video" if loop.first else "audio" }}</mediatype><trackindex>{{ loop.index0 or 1 }}</trackindex><clipindex>{{ place }}</clipindex></link>
  {% endfor %}
</clipitem>
{%- endmacro %}
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE xmeml>
<xmeml version="4">
<project>
<name>{{ title }} selects</name>
<children>
{% for sequence in sequences %}
<sequence id="sequence-{{ sequence.id }}">
<name>{{ sequence.name }}</name>
<duration>{{ sequence.duration }}</duration>
{{ rate(sequence.clock) }}
{{ timecode(sequence.clock) }}
<media>
<video>
<format>{{ picture(sequence.leading, sequence.clock) }}</format>
<track>
{% for item in sequence.items %}
{{ clipitem(item, 0, sequence.clock) }}
{% endfor %}
</track>
</video>
<audio>
<format>{{ sound(48000) }}</format>
{% for track in range(1, sequence.channels + 1) %}
<track>
{% for item in sequence.items if track < item.places | length %}
{{ clipitem(item, track, sequence.clock) }}
{% endfor %}
</track>
{% endfor %}
</audio>
</media>
</sequence>
{% endfor %}
</children>
</project>
</xmeml>
