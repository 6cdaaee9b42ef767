name: estate
timezone: Asia/Kolkata
streams:
  power:
    device: meter
    time: ts
    lateness: 0s
    fields:
      meter: {type: string, sensitivity: low}
      ts:    {type: timestamp}
      kw:    {type: decimal, scale: 3}
      room:  {type: string}
      owner: {type: string}
  doors:
    time: ts
    lateness: 5m
    fields:
      ts:     {type: timestamp}
      gate:   {type: string, sensitivity: none}
      people: {type: int, min: -100, max: 100}
  leaks:
    time: ts
    lateness: 1m
    fields:
      ts:     {type: timestamp}
      litres: {type: int}
  spare:
    time: ts
    lateness: 1m
    fields:
      ts: {type: timestamp}
queries:
  hourly: |
    SELECT window_start, meter, COUNT(*) AS n, COUNT(kw) AS known, SUM(kw) AS total, AVG(kw) AS mean
    FROM TABLE(TUMBLE(TABLE power, DESCRIPTOR(ts), INTERVAL '1' HOUR))
    GROUP BY window_start, window_end, meter
  rooms: |
    SELECT window_start, room, SUM(kw) AS total
    FROM TABLE(TUMBLE(TABLE power, DESCRIPTOR(ts), INTERVAL '1' DAY))
    GROUP BY window_start, window_end, room
  traffic: |
    SELECT window_start, gate, SUM(people) AS net
    FROM TABLE(TUMBLE(TABLE doors, DESCRIPTOR(ts), INTERVAL '1' HOUR))
    GROUP BY window_start, window_end, gate
  lost: |
    SELECT window_start, SUM(litres) AS litres
    FROM TABLE(TUMBLE(TABLE leaks, DESCRIPTOR(ts), INTERVAL '1' HOUR))
    GROUP BY window_start, window_end
