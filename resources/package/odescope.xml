<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-odescope-workspace">
    <comment>Odescope workspace</comment>
    <icon name="odescope"/>
    <glob pattern="*.odescope"/>
  </mime-type>
</mime-info>
