package io.secstream.schema;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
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
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_-]{0,63}");
  private static final Duration LONGEST_WAIT = Duration.ofDays(36_500);

  private final String name;
  private final List<Field> fields;
  private final @Nullable Field device;
  private final Field time;
  private final Duration lateness;
  private final Duration corrections;

  private StreamSchema(Builder builder, Field time, Duration lateness) {
    this.name = builder.name;
    this.fields = List.copyOf(builder.fields);
    this.device = builder.device;
    this.time = time;
    this.lateness = lateness;
    this.corrections = builder.corrections;
  }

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

  /** Each method throws {@link IllegalArgumentException} for a setting that makes no sense. */
  public static final class Builder {
    private final String name;
    private final List<Field> fields = new ArrayList<>();
    private @Nullable Field device;
    private @Nullable Field time;
    private @Nullable Duration lateness;
    private Duration corrections = Duration.ZERO;

    private Builder(String name) {
      this.name = name;
      require(
          NAME.matcher(name).matches(),
          "a name is up to 64 ASCII letters, digits, '_' and '-', and starts with a letter or '_'");
    }

    public Builder field(Field field) {
      require(
          fields.stream().noneMatch(other -> other.name().equalsIgnoreCase(field.name())),
          "two fields are named '" + field.name() + "'");
      fields.add(field);
      return this;
    }

    /** Adds the field that names the sender. It is never NULL. */
    public Builder device(Field field) {
      require(device == null, "only one field can name the device");
      require(
          field.type() == FieldType.STRING
              || field.type() == FieldType.INT
              || field.type() == FieldType.ENUM,
          "the device field '" + field.name() + "' must be a string, an int or an enum");
      field(field);
      device = field;
      return this;
    }

    /** Adds the field that holds the event time. It is never NULL. */
    public Builder time(Field field) {
      require(time == null, "only one field can be the time");
      require(
          field.type() == FieldType.TIMESTAMP,
          "the time field '" + field.name() + "' must be a timestamp");
      field(field);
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

    public StreamSchema build() {
      if (time == null) {
        throw problem("it needs a time field");
      }
      if (lateness == null) {
        throw problem("it needs a lateness, which says how long a window waits");
      }
      return new StreamSchema(this, time, lateness);
    }

    private Duration checkedWait(String setting, Duration wait) {
      require(
          !wait.isNegative() && wait.compareTo(LONGEST_WAIT) <= 0,
          setting + " must be from zero to 100 years");
      return wait;
    }

    private void require(boolean condition, String problem) {
      if (!condition) {
        throw problem(problem);
      }
    }

    private IllegalArgumentException problem(String problem) {
      return new IllegalArgumentException("stream '" + name + "': " + problem);
    }
  }
}
