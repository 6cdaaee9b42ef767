package io.secstream.cli.internal.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.secstream.protocol.internal.plan.DeviceContract;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.Field;
import io.secstream.schema.FileColumn;
import io.secstream.schema.StreamSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;

/** Loads files into a stream of a meter, a time and a value, any of which a test may replace. */
abstract class IntakeFixture {
  static final String T0 = "2024-05-01T10:00:00Z";
  static final String T1 = "2024-05-01T10:01:00Z";

  @TempDir Path directory;
  Field meter = Field.string("meter");
  Field time = Field.timestamp("ts");
  Field value = Field.decimal("kw", 3);
  ZoneId zone = ZoneOffset.UTC;
  final List<Rejection> rejections = new ArrayList<>();

  static FileColumn column(int number) {
    return FileColumn.numbered(List.of(number));
  }

  Input input(String stream, Path file) {
    StreamSchema schema =
        StreamSchema.builder(stream)
            .device(meter)
            .time(time)
            .field(value)
            .lateness(Duration.ZERO)
            .build();
    List<DeviceContract.TypedField> fields =
        schema.fields().stream()
            .map(field -> new DeviceContract.TypedField(field.name(), ValueType.of(field)))
            .toList();
    DeviceContract contract =
        new DeviceContract(
            stream,
            null,
            fields,
            meter.name(),
            time.name(),
            Duration.ofMinutes(1),
            List.of(),
            true);
    return new Input(schema, contract, "in.csv", file);
  }

  Path write(String name, byte[] bytes) {
    try {
      return Files.write(directory.resolve(name), bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Each reading as its values with bars between them, times in UTC. */
  List<String> read(Path file) {
    rejections.clear();
    List<String> rows = new ArrayList<>();
    try (SortedReadings readings =
        SortedReadings.load(
            List.of(input("readings", file)), zone, directory, rejections::add, count -> {})) {
      for (Reading reading : readings) {
        rows.add(
            reading.values().stream()
                .map(cell -> cell.toText(ZoneOffset.UTC))
                .collect(Collectors.joining("|")));
      }
    }
    return rows;
  }

  List<String> read(byte[] bytes) {
    return read(write("in.csv", bytes));
  }

  List<String> read(String text) {
    return read(text.getBytes(UTF_8));
  }

  /** The values read from a file with one row for each of these cells. */
  List<String> values(char separator, String... cells) {
    StringBuilder text = new StringBuilder("meter,ts,kw\n".replace(',', separator));
    for (String cell : cells) {
      text.append("m" + separator + T0 + separator + '"' + cell + "\"\n");
    }
    return read(text.toString()).stream()
        .map(row -> row.substring(row.lastIndexOf('|') + 1))
        .toList();
  }

  /** The times, in order, read from a file with one row for each of these cells. */
  List<String> times(String... cells) {
    StringBuilder text = new StringBuilder("meter;ts;kw\n");
    for (String cell : cells) {
      text.append("m;" + cell + ";1\n");
    }
    return read(text.toString()).stream().map(row -> row.split("\\|", -1)[1]).toList();
  }

  String onlyReason() {
    assertThat(rejections).hasSize(1);
    return rejections.get(0).reason();
  }

  List<Long> rejectedLines() {
    return rejections.stream().map(Rejection::line).toList();
  }

  static String refusal(Runnable reading) {
    return assertThrows(UnreadableInputException.class, reading::run).getMessage();
  }
}
