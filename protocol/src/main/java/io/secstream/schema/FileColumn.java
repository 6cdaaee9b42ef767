package io.secstream.schema;

import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where an input file holds a field, and how it spells the values. Immutable. */
public final class FileColumn {
  /** What stands before a number's decimals. The other of the two may separate thousands. */
  public enum DecimalMark {
    POINT,
    COMMA
  }

  /** For a time that a change of the clocks skips or repeats, which of the two offsets it has. */
  public enum ClockChange {
    /** That before the change: a repeated time is the first of the two. */
    BEFORE,
    /** That after the change: a repeated time is the second of the two. */
    AFTER
  }

  private final List<String> names;
  private final List<Integer> numbers;
  private final @Nullable String format;
  private final List<String> missing;
  private final @Nullable DecimalMark decimalMark;
  private final @Nullable ClockChange clockChange;

  private FileColumn(List<String> names, List<Integer> numbers) {
    this(names, numbers, null, List.of(), null, null);
  }

  private FileColumn(
      List<String> names,
      List<Integer> numbers,
      @Nullable String format,
      List<String> missing,
      @Nullable DecimalMark decimalMark,
      @Nullable ClockChange clockChange) {
    this.names = List.copyOf(names);
    this.numbers = List.copyOf(numbers);
    this.format = format;
    this.missing = List.copyOf(missing);
    this.decimalMark = decimalMark;
    this.clockChange = clockChange;
  }

  /** The column whose header is the field's name. This is the default. */
  public static FileColumn byFieldName() {
    return new FileColumn(List.of(), List.of());
  }

  /** The columns with these headers, joined with a space. */
  public static FileColumn named(List<String> names) {
    if (names.isEmpty() || names.stream().anyMatch(String::isBlank)) {
      throw new IllegalArgumentException("a column's name must not be empty");
    }
    return new FileColumn(names, List.of());
  }

  /** The columns at these places, counted from 1, joined with a space. */
  public static FileColumn numbered(List<Integer> numbers) {
    if (numbers.isEmpty() || numbers.stream().anyMatch(number -> number < 1)) {
      throw new IllegalArgumentException("columns are numbered from 1");
    }
    return new FileColumn(List.of(), numbers);
  }

  /** The {@link DateTimeFormatter} pattern of a timestamp. */
  public FileColumn withFormat(String pattern) {
    try {
      var unused = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "'" + pattern + "' is not a date and time pattern: " + e.getMessage(), e);
    }
    return new FileColumn(names, numbers, pattern, missing, decimalMark, clockChange);
  }

  /** Marks that stand for NULL. They are compared as numbers where they are numbers. */
  public FileColumn withMissing(List<String> marks) {
    return new FileColumn(names, numbers, format, marks, decimalMark, clockChange);
  }

  /** Decides what 1,234 means, also for the file's fields that name no mark of their own. */
  public FileColumn withDecimalMark(DecimalMark mark) {
    return new FileColumn(names, numbers, format, missing, mark, clockChange);
  }

  /**
   * Decides such times where the order of a device's rows does not. Otherwise they are rejected.
   */
  public FileColumn withClockChange(ClockChange side) {
    return new FileColumn(names, numbers, format, missing, decimalMark, side);
  }

  /** Empty unless it is {@link #named}. */
  public List<String> names() {
    return names;
  }

  /** Empty unless it is {@link #numbered}. */
  public List<Integer> numbers() {
    return numbers;
  }

  public Optional<String> format() {
    return Optional.ofNullable(format);
  }

  public List<String> missing() {
    return missing;
  }

  public Optional<DecimalMark> decimalMark() {
    return Optional.ofNullable(decimalMark);
  }

  public Optional<ClockChange> clockChange() {
    return Optional.ofNullable(clockChange);
  }
}
