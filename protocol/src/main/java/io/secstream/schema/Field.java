package io.secstream.schema;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One field of a stream. Fields are immutable: each {@code with} method returns a changed copy, and
 * throws {@link IllegalArgumentException} for a setting that makes no sense.
 *
 * <pre>{@code
 * Field.decimal("kw", 3).withRange(0, 1000)
 * Field.string("meter").withSensitivity(Sensitivity.LOW)
 * }</pre>
 */
public final class Field {
  private static final int MAX_SCALE = 18;
  private static final int MAX_UNSCALED_DIGITS = 38;
  private static final int DEFAULT_LENGTH_BYTES = 64;
  private static final int MAX_LENGTH_BYTES = 65_535;
  private static final int MAX_ENUM_VALUES = 65_535;

  private static final Set<FieldType> PART_TYPES =
      Set.of(FieldType.STRING, FieldType.ENUM, FieldType.INT, FieldType.DECIMAL);

  private final String name;
  private final FieldType type;
  private final Settings settings;

  /** Changed only before the field that holds it is made. */
  private static final class Settings {
    Sensitivity sensitivity = Sensitivity.HIGH;
    int scale;
    @Nullable BigDecimal min;
    @Nullable BigDecimal max;
    int maxLengthBytes = DEFAULT_LENGTH_BYTES;
    List<String> values = List.of();
    FileColumn column = FileColumn.byFieldName();
    String delimiter = "";
    List<Field> parts = List.of();
    @Nullable String formula;
    boolean unique;
    @Nullable HistoryIndex index;
  }

  private Field(String name, FieldType type, Settings settings) {
    if (name.isBlank() || !name.equals(name.strip())) {
      throw new IllegalArgumentException(
          "a field's name must not be empty or have spaces around it: '" + name + "'");
    }
    this.name = name;
    this.type = type;
    this.settings = settings;
  }

  /** A whole number. Without a range it may span 64 bits. */
  public static Field integer(String name) {
    return new Field(name, FieldType.INT, new Settings());
  }

  /** A number with {@code scale} decimals. Further decimals are rounded half away from zero. */
  public static Field decimal(String name, int scale) {
    Field field = new Field(name, FieldType.DECIMAL, new Settings());
    field.require(scale >= 0 && scale <= MAX_SCALE, "scale must be from 0 to " + MAX_SCALE);
    return field.with(changed -> changed.scale = scale);
  }

  /** Text of at most 64 bytes in UTF-8, unless {@link #withMaxLengthBytes} says otherwise. */
  public static Field string(String name) {
    return new Field(name, FieldType.STRING, new Settings());
  }

  /** True or false. */
  public static Field bool(String name) {
    return new Field(name, FieldType.BOOLEAN, new Settings());
  }

  /** An instant of the years 1 to 9999, kept to the millisecond. */
  public static Field timestamp(String name) {
    return new Field(name, FieldType.TIMESTAMP, new Settings());
  }

  /** One of a fixed list of words. */
  public static Field enumeration(String name, List<String> values) {
    Field field = new Field(name, FieldType.ENUM, new Settings());
    field.require(
        !values.isEmpty() && values.size() <= MAX_ENUM_VALUES,
        "an enum needs from 1 to " + MAX_ENUM_VALUES + " values");
    field.require(Set.copyOf(values).size() == values.size(), "an enum's values must differ");
    field.require(values.stream().noneMatch(String::isBlank), "an enum value must not be empty");
    return field.with(changed -> changed.values = List.copyOf(values));
  }

  /**
   * Text made of parts with a delimiter between them, such as {@code north-12}. A query names a
   * part as {@code plot.region}. Each part has its own sensitivity, and the whole is never treated
   * as less sensitive than any of them.
   *
   * @param parts strings, enums or numbers
   */
  public static Field composite(String name, String delimiter, List<Field> parts) {
    Field field = new Field(name, FieldType.COMPOSITE, new Settings()).withDelimiter(delimiter);
    field.require(parts.size() > 1, "a composite needs at least two parts");
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Field part : parts) {
      field.require(names.add(part.name), "two parts are named '" + part.name + "'");
      field.require(
          PART_TYPES.contains(part.type) && part.formula().isEmpty(),
          "the part '" + part.name + "' must be a string, an enum or a number, and not derived");
    }
    return field.with(changed -> changed.parts = List.copyOf(parts));
  }

  /**
   * Has the device compute the field from the same reading, by a SQL expression over fields that
   * are not derived or are declared before this one. The field has the sensitivity that it
   * declares, whatever that of its inputs.
   */
  public Field withFormula(String sql) {
    require(!sql.isBlank(), "its formula is empty");
    return with(changed -> changed.formula = sql);
  }

  /** In a table, no two rows that hold at one time may have the same value here, but for NULL. */
  public Field withUniqueValues() {
    return with(changed -> changed.unique = true);
  }

  /**
   * How history finds its values, in place of the default. The compiler refuses it unless the field
   * is low or none, is neither the time nor the device, and belongs to a stream that is kept.
   */
  public Field withIndex(HistoryIndex index) {
    return with(changed -> changed.index = requireNonNull(index));
  }

  /** What separates the tokens that a search matches; by default, white space. */
  public Field withDelimiter(String delimiter) {
    require(isText(), "only a string or a composite has a delimiter");
    require(!delimiter.isEmpty(), "its delimiter is empty");
    return with(changed -> changed.delimiter = delimiter);
  }

  /** The same field under another name, as for a second stream. */
  public Field withName(String newName) {
    return new Field(newName, type, settings);
  }

  /** How much the cloud may learn of it; by default, nothing. */
  public Field withSensitivity(Sensitivity sensitivity) {
    return with(changed -> changed.sensitivity = requireNonNull(sensitivity));
  }

  /** Both ends are included. The range is public: the cloud sizes its sums by it. */
  public Field withRange(long min, long max) {
    // An earlier max would be in the new min's way.
    return with(changed -> changed.max = null)
        .withMin(BigDecimal.valueOf(min))
        .withMax(BigDecimal.valueOf(max));
  }

  /** The least value, which is public. It may have no more decimals than the field. */
  public Field withMin(BigDecimal min) {
    requireBound("min", min);
    return with(changed -> changed.min = min).requireOrderedRange();
  }

  /** The greatest value, as {@link #withMin} gives the least. */
  public Field withMax(BigDecimal max) {
    requireBound("max", max);
    return with(changed -> changed.max = max).requireOrderedRange();
  }

  /** High text is padded to this length, so keep it near what is needed. */
  public Field withMaxLengthBytes(int maxLengthBytes) {
    require(isText(), "only a string has a max_length");
    require(
        maxLengthBytes >= 1 && maxLengthBytes <= MAX_LENGTH_BYTES,
        "max_length must be from 1 to " + MAX_LENGTH_BYTES);
    return with(changed -> changed.maxLengthBytes = maxLengthBytes);
  }

  /** Where and how input files hold this field. */
  public Field withColumn(FileColumn column) {
    require(
        column.format().isEmpty() || type == FieldType.TIMESTAMP, "only a timestamp has a format");
    return with(changed -> changed.column = column);
  }

  public String name() {
    return name;
  }

  public FieldType type() {
    return type;
  }

  public Sensitivity sensitivity() {
    return settings.sensitivity;
  }

  /** A decimal's number of decimals; zero for any other type. */
  public int scale() {
    return settings.scale;
  }

  public Optional<BigDecimal> min() {
    return Optional.ofNullable(settings.min);
  }

  public Optional<BigDecimal> max() {
    return Optional.ofNullable(settings.max);
  }

  public int maxLengthBytes() {
    return settings.maxLengthBytes;
  }

  /** An enum's values; empty for any other type. */
  public List<String> values() {
    return settings.values;
  }

  /** Empty for white space. */
  public String delimiter() {
    return settings.delimiter;
  }

  /** A composite's parts; empty for any other type. */
  public List<Field> parts() {
    return settings.parts;
  }

  /** The SQL that derives it; empty if readings give it. */
  public Optional<String> formula() {
    return Optional.ofNullable(settings.formula);
  }

  public boolean hasUniqueValues() {
    return settings.unique;
  }

  /** What {@link #withIndex} was given. */
  public Optional<HistoryIndex> index() {
    return Optional.ofNullable(settings.index);
  }

  public FileColumn column() {
    return settings.column;
  }

  @Override
  public String toString() {
    return name + " " + type.name().toLowerCase(Locale.ROOT);
  }

  private Field with(Consumer<Settings> change) {
    Settings copy = new Settings();
    copy.sensitivity = settings.sensitivity;
    copy.scale = settings.scale;
    copy.min = settings.min;
    copy.max = settings.max;
    copy.maxLengthBytes = settings.maxLengthBytes;
    copy.values = settings.values;
    copy.column = settings.column;
    copy.delimiter = settings.delimiter;
    copy.parts = settings.parts;
    copy.formula = settings.formula;
    copy.unique = settings.unique;
    copy.index = settings.index;
    change.accept(copy);
    return new Field(name, type, copy);
  }

  private boolean isText() {
    return type == FieldType.STRING || type == FieldType.COMPOSITE;
  }

  private void requireBound(String key, BigDecimal bound) {
    require(type == FieldType.INT || type == FieldType.DECIMAL, "only a number has a " + key);
    BigDecimal digits = bound.stripTrailingZeros();
    require(digits.scale() <= scale(), key + " has more decimals than the field's " + scale());
    require(
        (long) digits.precision() - digits.scale() + scale() <= MAX_UNSCALED_DIGITS,
        key + " may have at most " + MAX_UNSCALED_DIGITS + " digits, decimals included");
  }

  private Field requireOrderedRange() {
    BigDecimal min = settings.min;
    BigDecimal max = settings.max;
    require(min == null || max == null || min.compareTo(max) <= 0, "min is above max");
    return this;
  }

  private void require(boolean condition, String problem) {
    if (!condition) {
      throw new IllegalArgumentException("field '" + name + "': " + problem);
    }
  }
}
