{% macro rate(clock) -%}
<rate><timebase>{{ clock.base }}</timebase><ntsc>{{ "TRUE" if clock.rate.denominator == 1001 else "FALSE" }}</ntsc></rate>
{%- endmacro %}
{% macro timecode(clock) -%}
<timecode>{{ rate(clock) }}<string>{{ clock.timecode(0) }}</string><frame>{{ clock.start }}</frame><displayformat>{{ "DF" if clock.is_drop_frame else "NDF" }}</displayformat></timecode>
{%- endmacro %}
{% macro picture(film, clock) -%}
{% set shape = picture_of(film) %}
<samplecharacteristics>{{ rate(clock) }}<width>{{ shape.width }}</width><height>{{ shape.height }}</height><anamorphic>{{ shape.is_anamorphic | upper }}</anamorphic><pixelaspectratio>{{ shape.pixels }}</pixelaspectratio><fielddominance>{{ shape.first_field or "none" }}</fielddominance></samplecharacteristics>
{%- endmacro %}
{% macro sound(sample_rate) -%}
<samplecharacteristics><depth>16</depth><samplerate>{{ sample_rate }}</samplerate></samplecharacteristics>
{%- endmacro %}
{% macro file(film) %}
  {% set clock = clock_of(film.clip) %}
  {% set source = namespace(channel=0) %}
  <file id="file-{{ film.key }}">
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
        {% if stream.channels == 2 %}
        <layout>stereo</layout>
        {% endif %}
        {% for _ in range(stream.channels) %}
        {% set source.channel = source.channel + 1 %}
        <audiochannel><sourcechannel>{{ source.channel }}</sourcechannel>{% if stream.channels == 2 %}<channellabel>{{ loop.cycle("left", "right") }}</channellabel>{% endif %}</audiochannel>
        {% endfor %}
      </audio>
      {% endfor %}
    </media>
  </file>
{%- endmacro %}
{# Track 0 is the picture, and the rest are sound channels. #}
{% macro clipitem(item, track, clock) %}
<clipitem id="{{ item.id }}-{{ track }}"{% if track %} premiereChannelType="{{ "stereo" if item.links[track].pair else "mono" }}"{% endif %}>
  <masterclipid>masterclip-{{ item.film.key }}</masterclipid>
  <name>{{ item.film.path.name | plain }}</name>
  <enabled>TRUE</enabled>
  <duration>{{ clock.frame(item.film.duration) }}</duration>
  {{ rate(clock) }}
  <start>{{ item.start }}</start><end>{{ item.start + item.source | length }}</end>
  <in>{{ item.source.start }}</in><out>{{ item.source.stop }}</out>
  {% if item.introduces_film and not track %}
{{ file(item.film) }}
  {% else %}
  <file id="file-{{ item.film.key }}"/>
  {% endif %}
  {% if track %}
  <sourcetrack><mediatype>audio</mediatype><trackindex>{{ item.links[track].channel }}</trackindex></sourcetrack>
  {% endif %}
  {% for other, link in item.links.items() if item.film.clip.sounds %}
  <link><linkclipref>{{ item.id }}-{{ other }}</linkclipref><mediatype>{{ "audio" if other else "video" }}</mediatype><trackindex>{{ other or 1 }}</trackindex><clipindex>{{ link.place }}</clipindex>{% if link.pair %}<groupindex>{{ link.pair }}</groupindex>{% endif %}</link>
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
<sequence id="sequence-{{ loop.index }}" explodedTracks="true">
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
<enabled>TRUE</enabled><locked>FALSE</locked>
</track>
</video>
<audio>
<numOutputChannels>2</numOutputChannels>
<format>{{ sound(48000) }}</format>
<outputs><group><index>1</index><numchannels>2</numchannels><downmix>0</downmix><channel><index>1</index></channel><channel><index>2</index></channel></group></outputs>
{% for track in sequence.tracks %}
{% set number = loop.index %}
{# Premiere joins two such tracks into one stereo track. Without that, both sides would play in the middle. #}
<track{% if track.channels == 2 %} currentExplodedTrackIndex="{{ track.channel }}" totalExplodedTrackCount="2" premiereTrackType="Stereo"{% endif %}>
{% for item in sequence.items if number in item.links %}
{{ clipitem(item, number, sequence.clock) }}
{% endfor %}
<enabled>TRUE</enabled><locked>FALSE</locked>
{% if track.channels == 2 %}
<outputchannelindex>{{ track.channel + 1 }}</outputchannelindex>
{% endif %}
</track>
{% endfor %}
</audio>
</media>
</sequence>
{% endfor %}
</children>
</project>
</xmeml>
