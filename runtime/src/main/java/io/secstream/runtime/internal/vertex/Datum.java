package io.secstream.runtime.internal.vertex;

import com.google.protobuf.ByteString;
import io.secstream.api.Operation;
import io.secstream.api.SecField;
import io.secstream.api.VertexException;
import io.secstream.api.internal.Operand;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.sums.Adder;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The runtime's {@link SecField}: a value in whichever forms this tier holds it. The same rules
 * apply to ciphertexts and to values in the clear, so a vertex means the same in either tier.
 */
public final class Datum implements SecField, Operand {
  /** What empty state holds. */
  static final Datum EMPTY = new Datum(null, null, null, null);

  /** The input field whose declarations say what may be done; null if anything may. */
  private final VertexCode.@Nullable Input input;

  /** Alone, the value. Beside {@link #sum}, a number to add, which also makes the sum not NULL. */
  private final @Nullable Value clear;

  private final @Nullable SingleCell single;
  private final @Nullable SecretSum sum;

  public Datum(
      VertexCode.@Nullable Input input,
      @Nullable Value clear,
      @Nullable SingleCell single,
      @Nullable SecretSum sum) {
    this.input = input;
    this.clear = clear;
    this.single = single;
    this.sum = sum;
  }

  /** A value in the clear, on which every operation is allowed. */
  public static Datum of(Value value) {
    return new Datum(null, value, null, null);
  }

  /** What a user passed as a value: a field, or an ordinary object. */
  public static Datum from(@Nullable Object object) {
    try {
      return object instanceof Datum datum ? datum : of(Value.from(object));
    } catch (IllegalArgumentException e) {
      throw new VertexException(String.valueOf(e.getMessage()), e);
    }
  }

  /** The value, in the trusted tier, where nothing is encrypted. */
  public Value inClear() {
    if (single != null || sum != null) {
      throw new IllegalStateException("the value is encrypted");
    }
    return clear == null ? Value.ofNull() : clear;
  }

  @Override
  public Operand plus(Operand other) {
    Datum right = (Datum) other;
    VertexCode.Input from = shared(right, Operation.ADD);
    SecretSum total = sum == null ? right.sum : right.sum == null ? sum : sum.plus(right.sum);
    BigDecimal first = number();
    BigDecimal second = right.number();
    BigDecimal known = first == null ? second : second == null ? first : first.add(second);
    if (known == null && total == null) {
      return clear == null ? right : this;
    }
    return new Datum(from, known == null ? null : new Value.Decimal(known), null, total);
  }

  @Override
  public Operand plus(BigDecimal constant) {
    return plus(of(new Value.Decimal(constant)));
  }

  @Override
  public Operand minus(Operand other) {
    Datum right = (Datum) other;
    VertexCode.Input from = shared(right, Operation.ADD);
    SecretSum total =
        right.sum == null ? sum : sum == null ? right.sum.negated() : sum.minus(right.sum);
    BigDecimal known =
        Objects.requireNonNullElse(number(), BigDecimal.ZERO)
            .subtract(Objects.requireNonNullElse(right.number(), BigDecimal.ZERO));
    return new Datum(from, new Value.Decimal(known), null, total);
  }

  @Override
  public boolean sameValueAs(Operand other) {
    Datum right = (Datum) other;
    shared(right, Operation.EQUALS);
    if (isEmpty() || right.isEmpty()) {
      return isEmpty() && right.isEmpty();
    }
    requireComparable();
    right.requireComparable();
    if (single != null && right.single != null) {
      if (single.getDevice().isEmpty()) {
        requireSameKeySet(single.getKeySet(), right.single.getKeySet());
      }
      return identity(single).equals(identity(right.single));
    }
    if (single != null || right.single != null) {
      throw new VertexException(
          "an encrypted field can be compared only with another of the same key, not with a plain value");
    }
    return Value.ORDER.compare(inClear(), right.inClear()) == 0;
  }

  /** Adds what stands for the value in a key of state. */
  void addTo(ByteKey.Builder key) {
    familyFor(Operation.EQUALS);
    requireComparable();
    if (single == null) {
      key.add(0).add(inClear());
    } else {
      key.add(1).add(identity(single));
    }
  }

  boolean isEmpty() {
    return clear == null && single == null && sum == null;
  }

  @Nullable String field() {
    return input == null ? null : input.field();
  }

  /** Starts the work on its sum, if it has one. */
  void settle() {
    if (sum != null) {
      sum.settle();
    }
  }

  /** What must be read for its wire form. */
  Stream<Adder.Total> totals() {
    return sum == null ? Stream.empty() : Stream.of(sum.settle());
  }

  /** The form to emit, in which the trusted tier opens the cheapest ciphertext. */
  Datum forOutput() {
    return single != null && sum != null ? new Datum(input, null, single, null) : this;
  }

  Cell toWire(Function<Adder.Total, ByteString> wire) {
    Cell.Builder cell = Cell.newBuilder();
    if (clear != null) {
      cell.setClear(Literals.toWire(clear));
    }
    if (single != null) {
      cell.setSingle(single);
    }
    if (sum != null) {
      cell.setSum(sum.toWire(wire));
    }
    return cell.build();
  }

  static void requireSameKeySet(long first, long second) {
    if (first != second) {
      throw new VertexException(
          "values under "
              + PublicKeySet.label(first)
              + " and "
              + PublicKeySet.label(second)
              + " cannot meet");
    }
  }

  /** Under the random scheme only the device field compares, and its pseudonym stands for it. */
  private static ByteString identity(SingleCell cell) {
    return cell.getDevice().isEmpty() ? cell.getData() : cell.getDevice();
  }

  private void requireComparable() {
    if (single == null && sum != null) {
      throw new VertexException(
          "a sum of '" + field() + "' cannot be compared or used as a key, since it is encrypted");
    }
  }

  private @Nullable BigDecimal number() {
    if (clear instanceof Value.Decimal number) {
      return number.value();
    }
    if (clear != null && !(clear instanceof Value.Null)) {
      throw new VertexException("only numbers can be added or subtracted");
    }
    return null;
  }

  /** Checks that both may take part in the operation together, and names the result's field. */
  private VertexCode.@Nullable Input shared(Datum other, Operation operation) {
    String family = familyFor(operation);
    String otherFamily = other.familyFor(operation);
    if (family != null && otherFamily != null && !family.equals(otherFamily)) {
      throw new VertexException(
          "'%1$s' and '%2$s' have different keys; name them together in @EncOperations(field = {\"%1$s\", \"%2$s\"}, value = %3$s)"
              .formatted(field(), other.field(), operation));
    }
    return input == null ? other.input : input;
  }

  private @Nullable String familyFor(Operation operation) {
    if (input == null) {
      return null;
    }
    String family = operation == Operation.ADD ? input.addFamily() : input.equalsFamily();
    if (family == null) {
      throw new VertexException(
          "'%1$s' is not declared for %2$s; add @EncOperations(field = \"%1$s\", value = %2$s)"
              .formatted(input.field(), operation));
    }
    return family;
  }

  @Override
  public String toString() {
    return input == null ? "SecField" : "SecField(" + input.field() + ")";
  }
}
