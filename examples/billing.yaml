# Each meter's hourly load. The cloud sums it without being able to read it.
name: billing
streams:
  readings:
    device: meter
    time: ts
    lateness: 5m
    fields:
      meter: {type: string, sensitivity: low}
      ts:    {type: timestamp}
      kw:    {type: decimal, scale: 3, min: -100, max: 100}
queries:
  hourly: |
    SELECT window_start, meter, SUM(kw) AS total, AVG(kw) AS mean_kw
    FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
    GROUP BY window_start, window_end, meter
