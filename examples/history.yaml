# Keeps each reading, and each meter's hourly load, in a database that can read neither.
name: archive
streams:
  readings:
    device: meter
    time: ts
    lateness: 5m
    fields:
      meter: {type: string}
      ts:    {type: timestamp}
      kw:    {type: decimal, scale: 3, min: -100, max: 100}
queries:
  hourly: |
    SELECT window_start, meter, SUM(kw) AS total
    FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
    GROUP BY window_start, window_end, meter
history:
  readings: {retention: 400d}
  hourly: {}
