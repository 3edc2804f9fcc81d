<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-troponym">
    <comment>Troponym project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="troponym"/>
    <glob pattern="*.troponym"/>
  </mime-type>
</mime-info>
