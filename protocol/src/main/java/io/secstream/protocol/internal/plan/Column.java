package io.secstream.protocol.internal.plan;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import io.secstream.protocol.internal.value.Ranks;
import io.secstream.protocol.internal.value.Tokens;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.value.ValueCodec;
import io.secstream.protocol.internal.value.ValueType;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One byte string of an envelope: what a device computes from a reading and encrypts. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Column.Single.class, name = "single"),
  @JsonSubTypes.Type(value = Column.Packed.class, name = "packed")
})
public sealed interface Column {
  /** The column's scheme, and the family of its key if the scheme has one. */
  KeyFamily key();

  /** Text in which the cloud can find the tokens that {@link Tokens#of} cuts it into. */
  static Single searchable(KeyFamily key, String field, ValueType.Textual type, String delimiter) {
    return new Single(key, field, type, delimiter);
  }

  /**
   * One field under any scheme that does not add.
   *
   * @param encoding the field's type, widened so that all of a family give equal bytes for equal
   *     values
   * @param delimiter what parts the tokens under {@code SEARCH}; null under any other scheme
   */
  record Single(
      KeyFamily key,
      String field,
      ValueType encoding,
      @JsonSetter(nulls = Nulls.SET) @Nullable String delimiter)
      implements Column {
    public Single {
      boolean searched = key.scheme() == Scheme.SEARCH;
      if (searched != (delimiter != null)
          || (searched && !(encoding instanceof ValueType.Textual))) {
        throw new IllegalArgumentException("a column has a delimiter just if it is searched text");
      }
      if (key.scheme().isMultiplicative() && !(encoding instanceof ValueType.Numeric)) {
        throw new IllegalArgumentException("only numbers can be under the " + key);
      }
      if (key.scheme() == Scheme.ORE) {
        Ranks.of(encoding);
      }
    }

    public Single(KeyFamily key, String field, ValueType encoding) {
      this(key, field, encoding, null);
    }

    /** Whether the encoding has room for the value as it is, with no rounding. */
    public boolean holds(Value value) {
      return encoding.holds(value);
    }

    public ValueCodec codec() {
      return new ValueCodec(encoding, /* padFully= */ key.scheme() == Scheme.RANDOM);
    }
  }

  /**
   * Numbers side by side in one integer, under an additive scheme or {@code PLAIN}, so that one
   * addition sums them all. The first slot is the lowest.
   *
   * @param maxTerms how many of these may be added or subtracted before a slot could overflow
   * @param pack how often the slots repeat, each time for another reading
   */
  record Packed(KeyFamily key, List<Slot> slots, long maxTerms, int pack) implements Column {
    public Packed {
      slots = List.copyOf(slots);
      if (slots.isEmpty() || maxTerms < 1) {
        throw new IllegalArgumentException("a packed column needs a slot, and room for a term");
      }
      if (pack < 1 || pack > maxTerms) {
        throw new IllegalArgumentException(
            "a packed column needs room for a term from each reading");
      }
      if (!key.scheme().isAdditive() && key.scheme() != Scheme.PLAIN) {
        throw new IllegalArgumentException("a packed column cannot be under the " + key);
      }
    }

    /** One that holds a single reading. */
    public Packed(KeyFamily key, List<Slot> slots, long maxTerms) {
      this(key, slots, maxTerms, 1);
    }

    /** The width of each slot: room for {@code maxTerms} extreme values, and a sign. */
    public int[] slotBits() {
      BigInteger terms = BigInteger.valueOf(maxTerms);
      return slots.stream()
          .mapToInt(slot -> slot.magnitude().multiply(terms).bitLength() + 1)
          .toArray();
    }

    /** Those of one reading's slots. */
    public int readingBits() {
      return Arrays.stream(slotBits()).sum();
    }

    public int totalBits() {
      return pack * readingBits();
    }

    /** The bits, with a sign, that a sum of so many terms takes: its highest slot is not full. */
    public int bitsFor(long terms) {
      int highest = slots.size() - 1;
      BigInteger most = slots.get(highest).magnitude().multiply(BigInteger.valueOf(terms));
      return totalBits() - slotBits()[highest] + most.bitLength() + 1;
    }
  }
}
