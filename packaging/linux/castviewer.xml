<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-castviewer">
    <comment>castviewer project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="castviewer"/>
    <glob pattern="*.cast"/>
    <!-- SQLite's application id, which tells a project from asciinema's .cast recordings. -->
    <magic priority="60">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="string" offset="68" value="CAST"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
