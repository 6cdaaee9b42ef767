package io.secstream.schema;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The readings that a kind of device sends.
 *
 * <pre>{@code
 * StreamSchema.builder("readings")
 *     .device(Field.string("meter").withSensitivity(Sensitivity.LOW))
 *     .time(Field.timestamp("ts"))
 *     .field(Field.decimal("kw", 3).withRange(0, 1000))
 *     .lateness(Duration.ofMinutes(5))
 *     .build();
 * }</pre>
 */
public final class StreamSchema {

  /** More than any ciphertext has room for. */
  private static final int MAX_PACK = 1024;

  private static final Duration LONGEST_WAIT = Duration.ofDays(36_500);

  private final String name;
  private final List<Field> fields;
  private final @Nullable Field device;
  private final Field time;
  private final Duration lateness;
  private final Duration corrections;
  private final @Nullable Duration aggregate;
  private final int pack;

  private StreamSchema(Builder builder, Field time, Duration lateness) {
    this.name = builder.fields.name();
    this.fields = builder.fields.toList();
    this.device = builder.device;
    this.time = time;
    this.lateness = lateness;
    this.corrections = builder.corrections;
    this.aggregate = builder.aggregate;
    this.pack = builder.pack;
  }

  /**
   * Starts a stream.
   *
   * @throws IllegalArgumentException unless the name is up to 64 ASCII letters, digits, '_' and
   *     '-', and starts with a letter or '_'
   */
  public static Builder builder(String name) {
    return new Builder(name);
  }

  public String name() {
    return name;
  }

  /** All fields in the order given, the device and the time among them. */
  public List<Field> fields() {
    return fields;
  }

  /** The field that names the sender; empty if one device sends the whole stream. */
  public Optional<Field> device() {
    return Optional.ofNullable(device);
  }

  public Field time() {
    return time;
  }

  public Duration lateness() {
    return lateness;
  }

  public Duration corrections() {
    return corrections;
  }

  /** The period over which each device sums its readings; empty if it does not. */
  public Optional<Duration> aggregate() {
    return Optional.ofNullable(aggregate);
  }

  /** How many readings a device puts side by side in a ciphertext. */
  public int pack() {
    return pack;
  }

  /** Each method throws {@link IllegalArgumentException} for a setting that makes no sense. */
  public static final class Builder {
    private final NamedFields fields;
    private @Nullable Field device;
    private @Nullable Field time;
    private @Nullable Duration lateness;
    private Duration corrections = Duration.ZERO;
    private @Nullable Duration aggregate;
    private int pack = 1;

    private Builder(String name) {
      fields = new NamedFields("stream", name);
    }

    /** Adds a field that may be NULL. */
    public Builder field(Field field) {
      fields.add(field);
      return this;
    }

    /** Adds the field that names the sender. It is never NULL. */
    public Builder device(Field field) {
      fields.require(device == null, "only one field can name the device");
      fields.require(
          field.type() == FieldType.STRING
              || field.type() == FieldType.COMPOSITE
              || field.type() == FieldType.INT
              || field.type() == FieldType.ENUM,
          "the device field '" + field.name() + "' must be a string, an int or an enum");
      fields.require(
          field.formula().isEmpty(), "the device field '" + field.name() + "' cannot be derived");
      field(field);
      device = field;
      return this;
    }

    /** Adds the field that holds the event time. It is never NULL. */
    public Builder time(Field field) {
      fields.require(time == null, "only one field can be the time");
      fields.addTime(field);
      time = field;
      return this;
    }

    /** How long a window waits for readings after its end. Required. */
    public Builder lateness(Duration lateness) {
      this.lateness = checkedWait("lateness", lateness);
      return this;
    }

    /** How long after a window has closed a reading still revises it. Zero by default. */
    public Builder corrections(Duration corrections) {
      this.corrections = checkedWait("corrections", corrections);
      return this;
    }

    /**
     * Has each device sum its readings over this period, and send one envelope for them. Only sums
     * in the cloud may then read the stream.
     */
    public Builder aggregate(Duration period) {
      fields.require(
          period.compareTo(Duration.ofMillis(1)) >= 0
              && period.compareTo(LONGEST_WAIT) <= 0
              && period.toNanosPart() % 1_000_000 == 0,
          "aggregate must be whole milliseconds, from 1ms to 100 years");
      fields.require(pack == 1, "it can have aggregate or pack, but not both");
      aggregate = period;
      return this;
    }

    /**
     * Has each device put up to so many readings side by side in one envelope's ciphertexts; 1 by
     * default. With more, only sums in the cloud may read the stream.
     */
    public Builder pack(int readings) {
      fields.require(readings >= 1 && readings <= MAX_PACK, "pack must be from 1 to " + MAX_PACK);
      fields.require(
          readings == 1 || aggregate == null, "it can have aggregate or pack, but not both");
      pack = readings;
      return this;
    }

    /** The stream, which needs a {@link #time} and a {@link #lateness}. */
    public StreamSchema build() {
      if (time == null) {
        throw fields.problem("it needs a time field");
      }
      if (lateness == null) {
        throw fields.problem("it needs a lateness, which says how long a window waits");
      }
      return new StreamSchema(this, time, lateness);
    }

    private Duration checkedWait(String setting, Duration wait) {
      fields.require(
          !wait.isNegative() && wait.compareTo(LONGEST_WAIT) <= 0,
          setting + " must be from zero to 100 years");
      return wait;
    }
  }
}
