package io.secstream.history.internal;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Readings of every kind of field, and what H2 answers when it has them in the clear. */
public final class Ward implements AutoCloseable {
  public static final String APP =
      """
      name: ward
      streams:
        beats:
          device: person
          time: ts
          lateness: 1m
          fields:
            person: {type: string, max_length: 24}
            ts:     {type: timestamp}
            bpm:    {type: int, min: 20, max: 250, sensitivity: low}
            skin:   {type: decimal, scale: 1, min: -20, max: 45, sensitivity: low, index: mope}
            room:   {type: string, sensitivity: low}
            awake:  {type: boolean, sensitivity: low}
            storey: {type: int, min: -2, max: 9, sensitivity: none}
            kcal:   {type: decimal, scale: 2, min: -50, max: 900}
            note:   {type: string, max_length: 24}
      history:
        beats: {}
      """;

  public static final Instant START = Instant.parse("2016-04-12T00:00:00Z");

  private static final List<String> FIELDS =
      List.of("person", "ts", "bpm", "skin", "room", "awake", "storey", "kcal", "note");
  private static final long HOUR = 3_600_000;

  private final Random random;
  private final Connection plain;

  public Ward(long seed) throws SQLException {
    random = new Random(seed);
    plain = DriverManager.getConnection("jdbc:h2:mem:");
    try (Statement statement = plain.createStatement()) {
      statement.execute(
          "CREATE TABLE beats (person VARCHAR, ts BIGINT, bpm INT, skin DECIMAL(9, 1), room VARCHAR, awake BOOLEAN, storey INT, kcal DECIMAL(9, 2), note VARCHAR)");
    }
  }

  /** Most lie within three days, and the others within two years of those. */
  public List<Map<String, Object>> readings(int count) throws SQLException {
    List<Map<String, Object>> readings = new ArrayList<>();
    try (PreparedStatement insert =
        plain.prepareStatement("INSERT INTO beats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
      for (int i = 0; i < count; i++) {
        long time = time();
        List<Object> values =
            Arrays.asList(
                "patient-" + random.nextInt(5),
                time,
                orNull(55 + random.nextInt(90)),
                orNull(BigDecimal.valueOf(random.nextInt(500) - 100, 1)),
                orNull("planted-room-" + random.nextInt(4)),
                orNull(random.nextBoolean()),
                orNull(random.nextInt(12) - 2),
                orNull(BigDecimal.valueOf(random.nextInt(95_000) - 5000, 2)),
                orNull("planted-note-" + random.nextInt(3)));
        Map<String, Object> reading = new HashMap<>();
        for (int field = 0; field < FIELDS.size(); field++) {
          insert.setObject(field + 1, values.get(field));
          reading.put(FIELDS.get(field), values.get(field));
        }
        insert.execute();
        reading.put("ts", Instant.ofEpochMilli(time));
        readings.add(reading);
      }
    }
    return readings;
  }

  /** A statement in our SQL, and the same in H2's. */
  public record Question(String ours, String plain) {}

  public Question question() {
    List<String> conditions = some(this::condition, 2);
    List<String> ours = new ArrayList<>(conditions);
    List<String> theirs = new ArrayList<>(conditions);
    for (String comparison : List.of(pick(">=", ">"), pick("<", "<="))) {
      if (random.nextInt(3) > 0) {
        long time = random.nextBoolean() ? time() : time() / HOUR * HOUR;
        ours.add(
            "ts "
                + comparison
                + " TIMESTAMP '"
                + Instant.ofEpochMilli(time).toString().replace('T', ' ').replace("Z", "")
                + "'");
        theirs.add("ts " + comparison + " " + time);
      }
    }
    if (random.nextInt(8) == 0) {
      String columns = "SELECT person, bpm, skin, kcal, note FROM beats";
      return new Question(columns + where(ours), columns + where(theirs));
    }
    List<String> keys =
        some(() -> pick("person", "person", "room", "awake", "storey", "note", "bpm > 100"), 2)
            .stream()
            .distinct()
            .toList();
    List<String> measures = new ArrayList<>(some(this::measure, 2));
    measures.add(measure());
    long minutes = pick(0, 0, 0, 25, 60, 90, 24 * 60, 7 * 24 * 60, 400 * 24 * 60);
    return minutes == 0
        ? new Question(
            select("", keys, measures, "beats", ours), select("", keys, measures, "beats", theirs))
        : new Question(
            select(
                "window_start",
                keys,
                measures,
                "TABLE(TUMBLE(TABLE beats, DESCRIPTOR(ts), INTERVAL '" + minutes + "' MINUTE(6)))",
                ours),
            select(
                "window_start",
                keys,
                measures,
                "(SELECT *, ts - MOD(ts, " + minutes * 60_000 + ") AS window_start FROM beats)",
                theirs));
  }

  /** Numbers to six decimals, and times as ours are. */
  public List<String> answer(Question question) throws SQLException {
    boolean total =
        !question.plain().contains("GROUP BY") && question.plain().contains("COUNT(*) AS n");
    List<String> rows = new ArrayList<>();
    try (Statement statement = plain.createStatement();
        ResultSet found =
            statement.executeQuery(question.plain() + (total ? " HAVING COUNT(*) > 0" : ""))) {
      while (found.next()) {
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
          Object value = found.getObject(i);
          boolean time = found.getMetaData().getColumnLabel(i).equals("WINDOW_START");
          cells.add(
              time
                  ? Instant.ofEpochMilli(found.getLong(i)).toString()
                  : Objects.toString(value, ""));
        }
        rows.add(comparable(String.join("|", cells)));
      }
    }
    return rows;
  }

  public static String comparable(String row) {
    return Stream.of(row.split("\\|", -1))
        .map(
            cell ->
                cell.matches("-?[0-9.]+(E[-+]?\\d+)?")
                    ? new BigDecimal(cell).setScale(6, RoundingMode.HALF_UP).toPlainString()
                    : cell)
        .collect(Collectors.joining("|"));
  }

  @Override
  public void close() throws SQLException {
    plain.close();
  }

  private static String select(
      String window,
      List<String> keys,
      List<String> measures,
      String from,
      List<String> conditions) {
    List<String> groups =
        Stream.concat(Stream.of(window).filter(name -> !name.isEmpty()), keys.stream()).toList();
    List<String> items = Stream.concat(groups.stream(), measures.stream()).toList();
    String columns =
        IntStream.range(0, items.size())
            .mapToObj(i -> items.get(i) + (items.get(i).equals(window) ? "" : " AS c" + i))
            .collect(Collectors.joining(", "));
    return "SELECT "
        + columns
        + ", COUNT(*) AS n FROM "
        + from
        + where(conditions)
        + (groups.isEmpty() ? "" : " GROUP BY " + String.join(", ", groups));
  }

  private static String where(List<String> conditions) {
    return conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions);
  }

  private String condition() {
    String comparison = pick("<", "<=", ">", ">=", "=", "<>");
    BigDecimal skin =
        BigDecimal.valueOf(random.nextInt(6000) - 1500, 2)
            .setScale(pick(0, 1, 2), RoundingMode.DOWN);
    return pick(
        "bpm " + comparison + " " + (40 + random.nextInt(120)) + pick("", ".5"),
        "bpm BETWEEN " + (60 + random.nextInt(30)) + " AND " + (80 + random.nextInt(400)),
        pick(
            "bpm IN (60, 61, 62, 99, 1000)",
            "skin IN (1, 2.50, 2.55, NULL)",
            "storey NOT IN (1, 2)",
            "bpm NOT BETWEEN 70 AND 90"),
        pick(
            "NOT (skin < 3 OR bpm >= 130)",
            "bpm > 300",
            "skin >= -1000",
            "skin BETWEEN 5 AND 4",
            "storey IS DISTINCT FROM 3"),
        "skin " + comparison + " " + skin,
        skin + " " + comparison + " skin",
        "storey " + comparison + " " + (random.nextInt(14) - 3),
        "person = 'patient-" + random.nextInt(6) + "'",
        "person IN ('patient-1', 'patient-2', 'nobody')",
        "room " + pick("=", "<>", ">") + " 'planted-room-" + random.nextInt(5) + "'",
        pick("awake", "NOT awake", "skin IS NULL", "bpm IS NOT NULL", "(bpm > 120 OR storey = 1)"),
        pick("kcal > 300", "note = 'planted-note-1'", "bpm > skin * 4"));
  }

  private String measure() {
    return pick(
        pick("SUM(bpm)", "SUM(skin)", "SUM(kcal)", "SUM(storey)", "COUNT(kcal)", "COUNT(room)"),
        pick(
            "SUM(2 * kcal)",
            "SUM(kcal * storey)",
            "SUM(CASE WHEN awake THEN kcal ELSE 0 END)",
            "SUM(kcal + bpm)",
            "COUNT(DISTINCT room)",
            "SUM(DISTINCT storey)",
            "MAX(skin) FILTER (WHERE awake)"),
        pick("MIN", "MAX")
            + "("
            + pick("bpm", "skin", "storey", "bpm", "skin", "kcal", "room")
            + ")",
        pick("ROUND(AVG(bpm), 4)", "ROUND(AVG(kcal), 4)"));
  }

  private long time() {
    long spread = random.nextInt(5) == 0 ? 2 * 365 * 24 * HOUR : 36 * HOUR;
    return START.toEpochMilli() + random.nextLong(-spread, spread);
  }

  private Object orNull(Object value) {
    return random.nextInt(10) == 0 ? null : value;
  }

  private List<String> some(Supplier<String> items, int most) {
    return Stream.generate(items).limit(random.nextInt(most + 1)).toList();
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
