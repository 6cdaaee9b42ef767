package io.secstream.cli.internal.draft;

import io.secstream.cli.internal.intake.CellKind;
import io.secstream.cli.internal.intake.Sample;
import io.secstream.cli.internal.intake.SampleColumn;
import io.secstream.cli.internal.terminal.UsageException;
import io.secstream.schema.Field;
import io.secstream.schema.FieldType;
import io.secstream.schema.FileColumn;
import io.secstream.schema.Sensitivity;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Decides which fields a sample has. */
final class Drafter {
  private static final int COLUMNS_SHOWN = 12;
  private static final int MOST_TEXT_BYTES = 65_535;
  private static final Duration TOO_LONG_FOR_HOURS = Duration.ofHours(1);

  /** Numbers whose sum means nothing. */
  private static final Pattern NO_MEASURE =
      Pattern.compile(
          "(.*_)?(lat|latitude|lon|lng|longitude)|index|row|record|seq|no|nr|year|month|day|hour");

  private final Sample sample;
  private final List<ColumnProfile> columns;
  private final FieldNames names = new FieldNames();

  Drafter(Sample sample) {
    this.sample = sample;
    this.columns = ColumnProfile.of(sample);
  }

  /** Throws {@link UsageException} if the sample has no rows or no time. */
  Draft draft(String app) {
    if (columns.stream().noneMatch(ColumnProfile::hasValues)) {
      throw new UsageException(
          sample.name() + " has no whole row of data; give a sample with some readings");
    }
    TimeColumns timeColumns = TimeColumns.among(columns).orElseThrow(this::noTime);
    Optional<ColumnProfile> deviceColumn = DeviceColumn.among(columns, timeColumns, sample);
    List<ColumnProfile> others =
        columns.stream()
            .filter(it -> !timeColumns.columns().contains(it))
            .filter(it -> !deviceColumn.equals(Optional.of(it)))
            .toList();

    Optional<Field> device = deviceColumn.map(this::deviceField);
    Field time = timeField(timeColumns);
    List<Field> fields = new ArrayList<>(device.stream().toList());
    fields.add(time);
    others.stream().filter(ColumnProfile::hasValues).map(this::bareField).forEach(fields::add);

    Measurements measured = new Measurements(sample, fields, time, device);
    List<BigDecimal> marks =
        fields.stream()
            .flatMap(it -> NumericMarks.in(measured.numbersOf(it), List.of()).taken().stream())
            .toList();
    List<String> measures = fields.stream().filter(this::isMeasure).map(Field::name).toList();
    Duration step = measured.step();
    if (timeColumns.lackTimeOfDay() && step.compareTo(TOO_LONG_FOR_HOURS) < 0) {
      step = TOO_LONG_FOR_HOURS;
    }
    return new Draft(
        app,
        time.name(),
        device.map(Field::name),
        fields.stream().map(field -> entry(field, measured, marks)).toList(),
        remarks(timeColumns, others),
        FirstQuery.of(time.name(), device.map(Field::name), measures, step, names));
  }

  private UsageException noTime() {
    return new UsageException(
        ("%s has no column of times, which a stream needs; found %s. Add one with a date and time"
                + " like 2024-05-01 10:00:00, or with seconds since 1970")
            .formatted(sample.name(), labels(columns)));
  }

  private Field deviceField(ColumnProfile column) {
    return text(nameOf(column, "device"), column).withSensitivity(Sensitivity.LOW);
  }

  private Field timeField(TimeColumns time) {
    String name =
        time.columns().size() == 1 ? nameOf(time.columns().get(0), "ts") : names.claim("ts");
    FileColumn place =
        SampleColumn.locate(name, time.columns().stream().map(ColumnProfile::column).toList());
    return Field.timestamp(name).withColumn(time.format().map(place::withFormat).orElse(place));
  }

  /** A number gets no scale yet, since the reader would take that as evidence about 1.234. */
  private Field bareField(ColumnProfile column) {
    String name = nameOf(column, "column_" + column.column().number());
    FileColumn place =
        SampleColumn.locate(name, List.of(column.column())).withMissing(column.wordsForNoValue());
    if (TimeColumns.holdsTimes(column)) {
      return Field.timestamp(name).withColumn(place);
    }
    if (column.holdsBooleans()) {
      return Field.bool(name).withColumn(place);
    }
    boolean isLabel =
        column.holdsLabels()
            && (column.hasAny(CellKind.CODE) || DeviceColumn.isNamedAsLabel(column));
    return column.holds(CellKind::isNumber) && !isLabel
        ? Field.decimal(name, 0).withColumn(place)
        : text(name, column);
  }

  /** The length is public too, so it is a power of two, at least twice the longest. */
  private static Field text(String name, ColumnProfile column) {
    Field text = Field.string(name).withColumn(SampleColumn.locate(name, List.of(column.column())));
    int room = Math.min(MOST_TEXT_BYTES, Integer.highestOneBit(column.mostBytes() - 1) * 4);
    return text.withMaxLengthBytes(Math.max(text.maxLengthBytes(), room));
  }

  private String nameOf(ColumnProfile column, String fallback) {
    return names.claim(column.name().isEmpty() ? fallback : column.name());
  }

  /** Under a header, a column without one is a row number, as data frames write it. */
  private boolean isMeasure(Field field) {
    boolean isRowNumber =
        field.column().numbers().equals(List.of(1))
            && columns.get(0).column().header().isEmpty()
            && hasHeader();
    return field.type() == FieldType.DECIMAL
        && !NO_MEASURE.matcher(field.name()).matches()
        && !isRowNumber;
  }

  private boolean hasHeader() {
    return columns.stream().anyMatch(it -> !it.column().header().isEmpty());
  }

  private static Draft.Entry entry(Field bare, Measurements measured, List<BigDecimal> fileMarks) {
    List<String> remarks = new ArrayList<>(measured.doubtAbout(bare).stream().toList());
    Field field = bare;
    if (bare.type() == FieldType.DECIMAL) {
      NumberProfile numbers = measured.numbersOf(bare);
      NumericMarks marks = NumericMarks.in(numbers, fileMarks);
      field = NumberField.of(bare, numbers, marks, measured.doubtAbout(bare).isPresent());
      for (BigDecimal suspect : marks.suspect()) {
        remarks.add(
            suspect.toPlainString()
                + " is taken as a value, and is summed; if it means no value, list it under"
                + " `missing`");
      }
      if (numbers.mostDecimals() > field.scale()) {
        remarks.add(
            "numbers are rounded to " + field.scale() + " decimals; `scale` may be up to 18");
      }
    }
    if (!field.column().missing().isEmpty()) {
      remarks.add(
          String.join(" or ", field.column().missing())
              + " is taken to mean no value; if it is one, remove it from `missing`");
    }
    return new Draft.Entry(field, remarks);
  }

  private List<String> remarks(TimeColumns time, List<ColumnProfile> others) {
    List<String> remarks = new ArrayList<>();
    if (time.lackTimeOfDay()) {
      remarks.add("No time of day was found, so each reading counts at the start of its day");
    }
    if (!hasHeader()) {
      remarks.add(
          "The file has no header, so fields go by the number of their column; rename them");
    }
    for (ColumnProfile column : others) {
      if (!column.holds(CellKind::isNumber) && !DeviceColumn.isNamedAsLabel(column)) {
        column
            .spoilerOfNumbers()
            .map(cell -> column.column().describe(cell))
            .ifPresent(
                cell -> remarks.add(cell + " is no plain number, so that column is not summed"));
      }
    }
    List<ColumnProfile> empty =
        others.stream().filter(it -> !it.hasValues() && it.column().hasOwnHeader()).toList();
    if (!empty.isEmpty()) {
      remarks.add("Left out, since the sample has no value for it: " + labels(empty));
    }
    return remarks;
  }

  private static String labels(List<ColumnProfile> columns) {
    return columns.stream()
        .limit(COLUMNS_SHOWN)
        .map(it -> it.column().label())
        .collect(Collectors.joining(", ", "", columns.size() > COLUMNS_SHOWN ? ", ..." : ""));
  }
}
