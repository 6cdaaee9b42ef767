package io.secstream.cli.internal.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;

/** Generated readings for estate.yaml, and its results computed without any of SecStream. */
final class Estate {
  static final String METER = "meter-quince-";
  static final String ROOM = "room-tamarind-";
  static final String OWNER = "owner-sapodilla";
  static final String GATE = "gate-persimmon-";
  static final String IN_REJECTED_ROW = "kumquat-kilowatts";
  static final BigDecimal PLANTED_KW = new BigDecimal("7310582946173.829");

  private static final ZoneId ZONE = ZoneId.of("Asia/Kolkata");
  private static final Instant START = Instant.parse("2024-03-09T15:00:00Z");
  private static final int SPAN_MILLIS = 6 * 3_600_000;

  /** {@code kw} may be null. */
  private record Power(String meter, Instant time, BigDecimal kw, String room) {}

  private record Door(Instant time, String gate, int people) {}

  private final List<Power> power = new ArrayList<>();
  private final List<Door> doors = new ArrayList<>();

  Estate() {
    SplittableRandom random = new SplittableRandom(7);
    for (int i = 0; i < 1500; i++) {
      power.add(
          new Power(
              METER + random.nextInt(12),
              START.plusMillis(random.nextInt(SPAN_MILLIS)),
              random.nextInt(10) == 0 ? null : BigDecimal.valueOf(random.nextLong(-9000, 9000), 3),
              ROOM + random.nextInt(4)));
    }
    for (int i = 0; i < 300; i++) {
      doors.add(
          new Door(
              START.plusMillis(random.nextInt(SPAN_MILLIS)),
              GATE + random.nextInt(3),
              random.nextInt(-100, 101)));
    }
    add(METER + 0, 1, PLANTED_KW.toPlainString());
    add("negative", 1, "-99", "9");
    add("zeros", 1, "0.0", "0.1", "0.2", "-0.0");
    add("gap", 1, "10", null, "20");
    add("silent", 1, null, null);
    // The sum is beyond 64 bits.
    add("huge", 1, "9223372036854775.807", "9223372036854775.807", "9223372036854775.807");
    // The last instant of a local hour and day, and the first of the next.
    add("edge", 12_599_999, "1");
    add("edge", 12_600_000, "2");
    add("clock-ahead", 86_400_000, "5");
    add("=1+1", 1, "1");
    add("Zähler 冷", 1, "1");
  }

  long readings() {
    return powerReadings() + doors.size();
  }

  long powerReadings() {
    return power.size();
  }

  /**
   * Writes power.csv.gz, more.csv with bad rows if asked, doors.csv and a header-only leaks.csv.
   */
  List<String> write(Path directory, boolean withBadRows) throws IOException {
    List<String> rows =
        power.stream()
            .map(
                each ->
                    String.join(
                        ",", each.meter, each.time.toString(), text(each.kw), each.room, OWNER))
            .toList();
    String header = "meter,ts,kw,room,owner\n";
    try (OutputStream file =
        new GZIPOutputStream(Files.newOutputStream(directory.resolve("power.csv.gz")))) {
      file.write((header + String.join("\n", rows.subList(0, 1000))).getBytes(UTF_8));
    }
    String bad =
        "m,2024-03-09T16:00:00Z," + IN_REJECTED_ROW + ",r,o\nm,,1,r,o\nm,2024-03-09T16:00:00Z\n";
    Files.writeString(
        directory.resolve("more.csv"),
        header + (withBadRows ? bad : "") + String.join("\n", rows.subList(1000, rows.size())));
    Files.writeString(
        directory.resolve("doors.csv"),
        doors.stream()
            .map(door -> door.people + ";" + door.gate + ";" + door.time.toEpochMilli() + "\r\n")
            .collect(Collectors.joining("", "People;Gate;TS\r\n", "")));
    Files.writeString(directory.resolve("leaks.csv"), "ts,litres\n");
    return List.of(
        "--input=power=" + directory.resolve("power.csv.gz"),
        "--input=power=" + directory.resolve("more.csv"),
        "--input=doors=" + directory.resolve("doors.csv"),
        "--input=leaks=" + directory.resolve("leaks.csv"));
  }

  /** An exact time, which the cloud may know only rounded down. */
  Instant plantedTime() {
    return power.get(0).time;
  }

  /** The lines of each result file. */
  Map<String, List<String>> answers() {
    return Map.of(
        "hourly.csv",
        lines(
            "window_start,meter,n,known,total,mean",
            power,
            each -> start(each.time, ChronoUnit.HOURS) + "," + each.meter,
            Estate::statistics),
        "rooms.csv",
        lines(
            "window_start,room,total",
            power,
            each -> start(each.time, ChronoUnit.DAYS) + "," + each.room,
            group -> text(total(group))),
        "traffic.csv",
        lines(
            "window_start,gate,net",
            doors,
            each -> start(each.time, ChronoUnit.HOURS) + "," + each.gate,
            group -> "" + group.stream().mapToInt(Door::people).sum()),
        "lost.csv",
        List.of("window_start,litres"));
  }

  private void add(String meter, int afterMillis, String... values) {
    for (String kw : values) {
      power.add(
          new Power(
              meter,
              START.plusMillis(afterMillis),
              kw == null ? null : new BigDecimal(kw).setScale(3),
              ROOM + 0));
    }
  }

  private static <T> List<String> lines(
      String header, List<T> readings, Function<T, String> key, Function<List<T>, String> values) {
    List<String> lines = new ArrayList<>(List.of(header));
    readings.stream()
        .collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()))
        .forEach((name, group) -> lines.add(name.replace(",=", ",'=") + "," + values.apply(group)));
    return lines;
  }

  private static String statistics(List<Power> group) {
    long known = group.stream().filter(each -> each.kw != null).count();
    BigDecimal total = total(group);
    BigDecimal mean =
        total == null ? null : total.divide(BigDecimal.valueOf(known), 9, RoundingMode.HALF_UP);
    return group.size() + "," + known + "," + text(total) + "," + text(mean);
  }

  private static BigDecimal total(List<Power> group) {
    return group.stream()
        .map(Power::kw)
        .filter(Objects::nonNull)
        .reduce(BigDecimal::add)
        .orElse(null);
  }

  private static String start(Instant time, ChronoUnit window) {
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atZone(ZONE).truncatedTo(window));
  }

  private static String text(BigDecimal number) {
    return number == null ? "" : number.toPlainString();
  }
}
