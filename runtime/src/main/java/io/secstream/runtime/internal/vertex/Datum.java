package io.secstream.runtime.internal.vertex;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.secstream.api.SecField;
import io.secstream.api.VertexException;
import io.secstream.api.internal.Operand;
import io.secstream.protocol.internal.keys.evaluate.PublicKeySet;
import io.secstream.protocol.internal.plan.VertexCode.Input;
import io.secstream.protocol.internal.plan.VertexCode.Use;
import io.secstream.protocol.internal.value.Numbers;
import io.secstream.protocol.internal.value.Tokens;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.SingleCell;
import io.secstream.runtime.internal.state.ByteKey;
import io.secstream.runtime.internal.sums.Adder;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The runtime's {@link SecField}: a value in whichever forms this tier holds it. The same rules
 * apply to ciphertexts and to values in the clear, so a vertex means the same in either tier.
 */
public final class Datum implements SecField, Operand {
  /** What empty state holds. */
  static final Datum EMPTY = new Datum(null, null, Likeness.NONE);

  /** The field or constant whose declarations say what may be done; null if anything may. */
  private final @Nullable Input input;

  private final @Nullable Amount amount;
  private final Likeness likeness;

  Datum(@Nullable Input input, @Nullable Amount amount, Likeness likeness) {
    this.input = input;
    this.amount = amount;
    this.likeness = likeness;
  }

  /** A value in the clear, on which every operation is allowed. */
  public static Datum of(Value value) {
    return of(null, value);
  }

  /** A value in the clear, on which the input's operations are allowed. */
  public static Datum of(@Nullable Input input, Value value) {
    return new Datum(input, new Amount.Clear(value), Likeness.NONE);
  }

  /** What a user passed as a value: a field, or an ordinary object. */
  public static Datum from(@Nullable Object object) {
    try {
      return object instanceof Datum datum ? datum : of(Exact.checked(Value.from(object)));
    } catch (IllegalArgumentException e) {
      throw new VertexException(String.valueOf(e.getMessage()), e);
    }
  }

  /** The value, in the trusted tier, where nothing is encrypted. */
  public Value inClear() {
    if (!isEmpty() && !isClear()) {
      throw new IllegalStateException("the value is encrypted");
    }
    return amount instanceof Amount.Clear clear ? clear.value() : Value.ofNull();
  }

  @Override
  public Operand plain(Object value) {
    return from(value);
  }

  @Override
  public Datum plus(Operand other) {
    Datum right = (Datum) other;
    Declarations.requireTogether(input, right.input, Use.ADD);
    if (isEmpty() || right.isEmpty()) {
      Datum only = isEmpty() ? right : this;
      return only.isEmpty() ? only : only.result(only, only.number());
    }
    return result(right, sum(number(), right.number()));
  }

  @Override
  public Operand minus(Operand other) {
    Datum right = (Datum) other;
    Declarations.requireTogether(input, right.input, Use.ADD);
    return plus(of(Exact.ZERO)).plus(right.negated());
  }

  @Override
  public Operand negated() {
    return times(of(Exact.MINUS_ONE));
  }

  @Override
  public Operand times(Operand other) {
    Datum right = (Datum) other;
    requireMultipliable(right);
    return isEmpty() || right.isEmpty() ? EMPTY : result(right, product(number(), right.number()));
  }

  @Override
  public Operand dividedBy(Operand other) {
    Datum right = (Datum) other;
    requireMultipliable(right);
    return times(right.toThePowerOf(-1));
  }

  @Override
  public Operand toThePowerOf(int exponent) {
    if (Declarations.isSecret(input)) {
      Declarations.require(input, Use.MULTIPLY);
    }
    Declarations.requireScalable(input);
    if (isEmpty()) {
      return EMPTY;
    }
    Amount base = number();
    if (base instanceof Amount.Damaged) {
      return result(this, base);
    }
    return result(
        this,
        base instanceof Amount.Clear clear
            ? new Amount.Clear(Exact.power(clear.value(), exponent))
            : ((ScaledProduct) base).toThePowerOf(exponent));
  }

  @Override
  public int orderAgainst(Operand other) {
    Datum right = (Datum) other;
    Declarations.requireTogether(input, right.input, Use.COMPARE);
    if (isEmpty() || right.isEmpty()) {
      return Boolean.compare(right.isEmpty(), isEmpty());
    }
    if (isClear() && right.isClear()) {
      requireOneKind(inClear(), right.inClear());
      return Integer.signum(Value.ORDER.compare(inClear(), right.inClear()));
    }
    return Integer.signum(answer(likeness.orderAgainst(right.likeness), right));
  }

  @Override
  public boolean sameValueAs(Operand other) {
    Datum right = (Datum) other;
    Declarations.requireTogether(input, right.input, Use.EQUALS);
    if (isEmpty() || right.isEmpty()) {
      return isEmpty() && right.isEmpty();
    }
    if (isClear() && right.isClear()) {
      requireOneKind(inClear(), right.inClear());
      return Value.ORDER.compare(inClear(), right.inClear()) == 0;
    }
    return answer(likeness.sameAs(right.likeness), right);
  }

  @Override
  public boolean holdsToken(Operand other) {
    Datum token = (Datum) other;
    Declarations.requireTogether(input, token.input, Use.MATCH);
    if (isEmpty() || token.isEmpty()) {
      return false;
    }
    if (!isClear() || !token.isClear()) {
      return answer(likeness.holds(token.likeness), token);
    }
    if (inClear() instanceof Value.Text text && token.inClear() instanceof Value.Text word) {
      return Tokens.of(text.value(), input == null ? "" : input.delimiter()).contains(word.value());
    }
    if (inClear() instanceof Value.Null || token.inClear() instanceof Value.Null) {
      return false;
    }
    throw new VertexException("only text can be matched");
  }

  /** Adds what stands for the value in a key of state. */
  void addTo(ByteKey.Builder key) {
    Declarations.require(input, Use.EQUALS);
    if (isEmpty() || isClear()) {
      key.add(0).add(inClear());
    } else {
      key.add(1).add(answer(likeness.identity(), this));
    }
  }

  /** The value, to look for among those of a field that this tier has in the clear. */
  Value asValueOf(Input field) {
    Declarations.requireTogether(input, field, Use.EQUALS);
    return inClear();
  }

  boolean isEmpty() {
    return amount == null && likeness.isNone();
  }

  /**
   * Whether only the trusted tier can put it under another key set. A constant is known by name.
   */
  boolean holdsCiphertext() {
    return !likeness.constant()
        && (!likeness.isNone() || amount instanceof ScaledSums || amount instanceof ScaledProduct);
  }

  @Nullable String field() {
    return input == null ? null : input.field();
  }

  /** Starts the work on its sums, if it has any. */
  void settle() {
    if (amount instanceof ScaledSums scaled) {
      scaled.terms().forEach(term -> term.sum().settle());
    }
  }

  /** What must be read for its wire form. */
  Stream<Adder.Total> totals() {
    return amount == null ? Stream.empty() : amount.sums().map(SecretSum::settle);
  }

  /** The form to emit: the one that the trusted tier opens most cheaply. */
  Datum forOutput() {
    if (likeness.constant()) {
      return new Datum(input, null, new Likeness(null, null, null, true));
    }
    SingleCell single =
        likeness.single() == null && likeness.ordered() != null
            ? likeness.ordered().cell()
            : likeness.single();
    return single == null ? this : new Datum(input, null, new Likeness(single, null, null, false));
  }

  /** The form to keep in the name of a state: without a sum or product, which are large. */
  Datum forSubkey() {
    if (isEmpty()) {
      return of(Value.ofNull());
    }
    return isClear() || likeness.constant() ? this : new Datum(input, null, likeness);
  }

  Cell toWire(Function<Adder.Total, ByteString> wire) {
    Cell.Builder cell = Cell.newBuilder();
    if (likeness.constant()) {
      return cell.setConstant(requireNonNull(field())).build();
    }
    if (amount != null) {
      amount.writeTo(cell, wire);
    }
    likeness.writeTo(cell);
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

  private boolean isClear() {
    return amount instanceof Amount.Clear && likeness.isNone();
  }

  private Datum result(Datum other, Amount value) {
    return new Datum(Declarations.ofResult(input, other.input), value, Likeness.NONE);
  }

  /** The compiler gave every input the form for what it is declared for. */
  private Amount number() {
    if (amount == null) {
      throw new VertexException(
          "'%s' came from Context.subkeys, and the cloud keeps a secret subkey in no form for arithmetic; keep it as a state's value too"
              .formatted(field()));
    }
    if (amount instanceof Amount.Clear clear
        && !Numbers.isNumber(clear.value())
        && !(clear.value() instanceof Value.Null)) {
      throw new VertexException("arithmetic takes only numbers");
    }
    return amount;
  }

  private void requireMultipliable(Datum other) {
    if (Declarations.isSecret(input) && Declarations.isSecret(other.input)) {
      Declarations.requireTogether(input, other.input, Use.MULTIPLY);
    } else {
      Declarations.requireScalable(input);
      Declarations.requireScalable(other.input);
    }
  }

  private static Amount sum(Amount left, Amount right) {
    if (left instanceof Amount.Damaged || right instanceof Amount.Damaged) {
      return left instanceof Amount.Damaged ? left : right;
    }
    if (right instanceof Amount.Clear number) {
      return left instanceof Amount.Clear clear
          ? new Amount.Clear(Exact.sum(clear.value(), number.value()))
          : ((ScaledSums) left).plus(number.value());
    }
    return left instanceof ScaledSums sums
        ? sums.plus((ScaledSums) right)
        : sum(right, (Amount.Clear) left);
  }

  private static Amount product(Amount left, Amount right) {
    if (right instanceof Amount.Clear number) {
      return number.value() instanceof Value.Null ? right : left.times(number.value());
    }
    if (left instanceof Amount.Damaged) {
      return left;
    }
    return left instanceof Amount.Clear || right instanceof Amount.Damaged
        ? product(right, left)
        : ((ScaledProduct) left).times((ScaledProduct) right);
  }

  private static void requireOneKind(Value left, Value right) {
    if (left.getClass() != right.getClass()
        && !(left instanceof Value.Null || right instanceof Value.Null)
        && !(Numbers.isNumber(left) && Numbers.isNumber(right))) {
      throw new VertexException("values of different types cannot be compared");
    }
  }

  /** Says why the cloud has no answer, if the two lack the forms for one. */
  private <T> T answer(@Nullable T answer, Datum other) {
    if (answer != null) {
      return answer;
    }
    Datum computed = Declarations.isSecret(input) && likeness.isNone() ? this : other;
    if (Declarations.isSecret(computed.input) && computed.likeness.isNone()) {
      throw new VertexException(
          "a result computed from '%1$s' cannot be compared or used as a key in the cloud, since it is encrypted; make '%1$s' high, which moves the vertex to the trusted tier"
              .formatted(computed.field()));
    }
    throw new VertexException(
        "the cloud cannot test the secret '%1$s' against %2$s; use a constant of Grouping.withConstant that is named together with it, or make '%1$s' high, which moves the vertex to the trusted tier"
            .formatted(
                isClear() ? other.field() : field(),
                isClear() || other.isClear() ? "a plain value" : "'" + other.field() + "'"));
  }

  @Override
  public String toString() {
    return input == null ? "SecField" : "SecField(" + input.field() + ")";
  }
}
