package io.secstream.api;

import static java.util.Objects.requireNonNull;

import io.secstream.schema.Field;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a vertex is given: the stream that it reads, which of its readings share state, its
 * constants and its broadcast. Immutable.
 *
 * <p>In place of a stream it may name a query, or a vertex that has {@link SecVertex#outputTypes}.
 * It then gets each of their rows once, when the row can no longer change.
 */
public final class Grouping {
  private final String stream;
  private final boolean stateful;
  private final List<String> fields;
  private final List<Constant> constants;

  private final @Nullable String broadcast;
  private final List<String> broadcastKeyFields;

  private Grouping(String stream, boolean stateful, List<String> fields) {
    this(stream, stateful, fields, List.of(), null, List.of());
  }

  private Grouping(
      String stream,
      boolean stateful,
      List<String> fields,
      List<Constant> constants,
      @Nullable String broadcast,
      List<String> broadcastKeyFields) {
    this.broadcast = broadcast;
    this.broadcastKeyFields = broadcastKeyFields;
    this.stream = requireNonNull(stream);
    this.stateful = stateful;
    this.fields = fields;
    this.constants = constants;
  }

  /** Each reading stands alone: the vertex has no state and no timers. */
  public static Grouping shuffle(String stream) {
    return new Grouping(stream, false, List.of());
  }

  /**
   * Readings that agree on these fields share state. The fields are declared for {@link
   * Operation#EQUALS} by this. The vertex can run in the cloud if the device is among them, or if
   * it has a {@link SecCombiner}.
   */
  public static Grouping fields(String stream, String... fields) {
    if (fields.length == 0) {
      throw new IllegalArgumentException("a fields grouping needs at least one field");
    }
    return new Grouping(stream, true, List.of(fields));
  }

  /** All readings share state. The vertex can run in the cloud if it has a {@link SecCombiner}. */
  public static Grouping global(String stream) {
    return new Grouping(stream, true, List.of());
  }

  /**
   * A copy that gives the vertex a constant, which it gets from {@link Context#constant} and names
   * in {@link EncOperations} like a field. The cloud knows the name, type and range. Unless the
   * sensitivity is none, it gets the value only encrypted.
   *
   * <p>The cloud also gets the app's jar, so keep a secret out of the code: read it in {@link
   * SecApp#topology}, which runs only on the owner's machine.
   *
   * <pre>{@code
   * Grouping.shuffle("readings")
   *     .withConstant(
   *         Field.decimal("tariff", 4).withRange(0, 10), new BigDecimal(System.getenv("TARIFF")))
   * }</pre>
   *
   * @param value a number, {@code String}, {@code Boolean} or {@code Instant} that fits the field
   *     with no rounding
   */
  public Grouping withConstant(Field field, Object value) {
    return with(new Constant(field, value, false));
  }

  /**
   * A copy with a constant, as by {@link #withConstant}, that is also what every {@link State} of
   * the field's name gives while it is empty.
   */
  public Grouping withInitialValue(Field field, Object value) {
    return with(new Constant(field, value, true));
  }

  /**
   * A copy with a second input that every instance of the vertex gets whole, as by Storm's all
   * grouping. The vertex names its fields as {@code source.field} in {@link EncOperations}, and
   * reads them with {@link Context#latest}.
   *
   * <p>With a {@link SecVertex#timeStep} of an hour, a reading of 10:07 sees the rows before 10:00,
   * and waits until the watermarks of both inputs have reached 10:00. Of two rows with one time and
   * key, that with the greater values holds.
   *
   * <p>The vertex can run in the cloud if the source is a stream whose time, keys and named fields
   * all have the sensitivity none.
   *
   * @param source another stream, query or vertex
   * @param keyFields a row replaces the earlier one that agrees on these. They are declared for
   *     {@link Operation#EQUALS} by this
   * @throws IllegalArgumentException if it has a broadcast already
   */
  public Grouping withBroadcast(String source, String... keyFields) {
    if (broadcast != null) {
      throw new IllegalArgumentException(
          "a vertex takes one broadcast, and this one has '" + broadcast + "'");
    }
    return new Grouping(
        stream, stateful, fields, constants, requireNonNull(source), List.of(keyFields));
  }

  /** The source that {@link #withBroadcast} named, if any. */
  public Optional<String> broadcast() {
    return Optional.ofNullable(broadcast);
  }

  public List<String> broadcastKeyFields() {
    return broadcastKeyFields;
  }

  /** The stream, query or vertex that it reads. */
  public String stream() {
    return stream;
  }

  /** False for {@link #shuffle} alone. */
  public boolean allowsState() {
    return stateful;
  }

  /** Those given to {@link #fields}; empty for any other grouping. */
  public List<String> keyFields() {
    return fields;
  }

  /** Its constants and initial values, in the order given. */
  public List<Constant> constants() {
    return constants;
  }

  private Grouping with(Constant constant) {
    return new Grouping(
        stream,
        stateful,
        fields,
        Stream.concat(constants.stream(), Stream.of(constant)).toList(),
        broadcast,
        broadcastKeyFields);
  }

  /** A constant or an initial value. */
  public static final class Constant {
    private final Field field;
    private final Object value;
    private final boolean initialValue;

    private Constant(Field field, Object value, boolean initialValue) {
      this.field = field;
      this.value = requireNonNull(value, "the constant '" + field.name() + "' has no value");
      this.initialValue = initialValue;
    }

    public Field field() {
      return field;
    }

    public Object value() {
      return value;
    }

    public boolean isInitialValue() {
      return initialValue;
    }
  }
}
