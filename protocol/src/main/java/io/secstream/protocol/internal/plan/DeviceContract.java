package io.secstream.protocol.internal.plan;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueType;
import io.secstream.schema.InvalidReadingException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a device must know to send a stream: what it checks, derives, packs and encrypts.
 *
 * @param fields those of the schema that are not derived, in its order; only columns are sent
 * @param deviceField the field that names the sender, or null if there is one device
 * @param pane the step to which the time that the cloud sees is rounded down
 * @param plaintext whether encryption is off, which leaves all else as it is
 * @param generation how often upgrades have changed the app's contracts
 * @param sharing how several readings share an envelope
 */
public record DeviceContract(
    String stream,
    Topic topic,
    List<TypedField> fields,
    @JsonSetter(nulls = Nulls.SET) @Nullable String deviceField,
    String timeField,
    Duration pane,
    List<Column> columns,
    boolean plaintext,
    Derivation derivation,
    int generation,
    Sharing sharing) {

  /** A field's name and the values that it may take. */
  public record TypedField(String name, ValueType type) {}

  public DeviceContract {
    fields = List.copyOf(fields);
    columns = List.copyOf(columns);
    if (pane.toMillis() < 1 || !pane.equals(Duration.ofMillis(pane.toMillis()))) {
      throw new IllegalArgumentException("a pane lasts a positive whole number of milliseconds");
    }
    requireField(fields, timeField, ValueType.Temporal.class);
    if (deviceField != null) {
      requireField(fields, deviceField, ValueType.class);
    }
    List<TypedField> all = Stream.concat(fields.stream(), derivation.fields().stream()).toList();
    for (Column column : columns) {
      if (column instanceof Column.Single single) {
        requireField(all, single.field(), single.encoding().getClass());
      } else {
        Column.Packed packed = (Column.Packed) column;
        if (packed.pack() != sharing.pack()
            || (sharing.shares() && packed.key().scheme() == Scheme.EC_ELGAMAL)) {
          throw new IllegalArgumentException("a packed column cannot hold an envelope's readings");
        }
        for (Slot slot : packed.slots()) {
          boolean counted = slot.content() == Slot.Content.PRESENCE;
          requireField(all, slot.field(), counted ? ValueType.class : ValueType.Numeric.class);
        }
      }
    }
  }

  /** A contract of an app's first plan, with one reading in each envelope. */
  public DeviceContract(
      String stream,
      Topic topic,
      List<TypedField> fields,
      @Nullable String deviceField,
      String timeField,
      Duration pane,
      List<Column> columns,
      boolean plaintext,
      Derivation derivation) {
    this(
        stream,
        topic,
        fields,
        deviceField,
        timeField,
        pane,
        columns,
        plaintext,
        derivation,
        0,
        Sharing.NONE);
  }

  /** One that also derives nothing. */
  public DeviceContract(
      String stream,
      Topic topic,
      List<TypedField> fields,
      @Nullable String deviceField,
      String timeField,
      Duration pane,
      List<Column> columns,
      boolean plaintext) {
    this(stream, topic, fields, deviceField, timeField, pane, columns, plaintext, Derivation.NONE);
  }

  /** The cloud's copy, which has the same id but no formulas. */
  public DeviceContract forCloud() {
    return new DeviceContract(
        stream,
        topic,
        fields,
        deviceField,
        timeField,
        pane,
        columns,
        plaintext,
        derivation.withoutSecrets(),
        generation,
        sharing);
  }

  public DeviceContract inGeneration(int other) {
    return new DeviceContract(
        stream,
        topic,
        fields,
        deviceField,
        timeField,
        pane,
        columns,
        plaintext,
        derivation,
        other,
        sharing);
  }

  /** The most readings that one envelope may stand for. */
  public int readingsPerEnvelope() {
    long most = sharing.aggregateMillis() > 0 ? Sharing.MAX_READINGS : sharing.pack();
    for (Column column : columns) {
      if (column instanceof Column.Packed packed) {
        most = Math.min(most, packed.maxTerms());
      }
    }
    return (int) most;
  }

  private static void requireField(
      List<TypedField> fields, String name, Class<? extends ValueType> kind) {
    if (fields.stream().noneMatch(f -> f.name().equals(name) && kind.isInstance(f.type()))) {
      throw new IllegalArgumentException(
          "the field '" + name + "' is missing, or of the wrong type for its use");
    }
  }

  /** The field's place among {@link #fields} and then the derived ones, or -1. */
  public int indexOf(String field) {
    for (int i = 0; i < fields.size() + derivation.fields().size(); i++) {
      if (fieldAt(i).name().equals(field)) {
        return i;
      }
    }
    return -1;
  }

  /** The fields that a derived one's formula reads; none for any other, or in the cloud's copy. */
  public List<String> sourcesOf(String field) {
    int number = indexOf(field) - fields.size();
    return number < 0 || derivation.formulas().isEmpty()
        ? List.of()
        : derivation.formulas().get(number).inputs().stream()
            .map(place -> fieldAt(place).name())
            .toList();
  }

  public ValueType typeOf(String field) {
    return fieldAt(indexOf(field)).type();
  }

  private TypedField fieldAt(int place) {
    return place < fields.size()
        ? fields.get(place)
        : derivation.fields().get(place - fields.size());
  }

  /**
   * Checks one reading, given in the order of {@link #fields}, and rounds its numbers.
   *
   * @throws InvalidReadingException naming the first field that does not fit
   */
  public List<Value> accept(List<Value> reading) {
    return derive(reading).subList(0, fields.size());
  }

  /** As {@link #accept}, with the derived values after the reading's own. */
  public List<Value> derive(List<Value> reading) {
    if (reading.size() != fields.size()) {
      throw new InvalidReadingException(
          "the reading has " + reading.size() + " values for " + fields.size() + " fields");
    }
    List<Value> accepted = new ArrayList<>(fields.size());
    for (int i = 0; i < fields.size(); i++) {
      String name = fields.get(i).name();
      Value value = fields.get(i).type().accept(name, reading.get(i));
      if (value instanceof Value.Null && (name.equals(timeField) || name.equals(deviceField))) {
        throw new InvalidReadingException(
            name + ": the reading has no " + (name.equals(timeField) ? "time" : "device"));
      }
      accepted.add(value);
    }
    return derivation.extend(accepted);
  }

  /**
   * Puts ordinary Java values, given by field name, in the order of {@link #fields}. A field that
   * is left out is NULL.
   *
   * @throws InvalidReadingException for a name that is no field, or an object that is no value
   */
  public List<Value> inFieldOrder(Map<String, ?> reading) {
    List<Value> values = new ArrayList<>(Collections.nCopies(fields.size(), Value.ofNull()));
    for (Map.Entry<String, ?> entry : reading.entrySet()) {
      int index = indexOf(entry.getKey());
      if (index >= fields.size()) {
        throw new InvalidReadingException(entry.getKey() + ": the field is derived; leave it out");
      }
      if (index < 0) {
        throw new InvalidReadingException(
            "stream '%s' has no field '%s'; it has %s"
                .formatted(stream, entry.getKey(), fields.stream().map(TypedField::name).toList()));
      }
      try {
        values.set(index, Value.from(entry.getValue()));
      } catch (IllegalArgumentException e) {
        throw new InvalidReadingException(entry.getKey() + ": " + e.getMessage());
      }
    }
    return values;
  }

  public long paneStartMillis(long epochMillis) {
    return epochMillis - Math.floorMod(epochMillis, pane.toMillis());
  }

  /** The scheme that the column really travels under. */
  public Scheme schemeInForce(Column column) {
    return plaintext ? Scheme.PLAIN : column.key().scheme();
  }

  /** The keys that the columns need; none if encryption is off. */
  public Set<KeyFamily> keyFamilies() {
    return columns.stream()
        .map(Column::key)
        .filter(key -> !plaintext && key.scheme().hasKey())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
