package io.secstream.runtime.internal.vertex;

import com.google.protobuf.ByteString;
import io.secstream.api.VertexException;
import io.secstream.crypto.Fraction;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.SumCell;
import io.secstream.runtime.internal.sums.Adder;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Secret sums, each times a factor in the clear, and an addend in the clear. The trusted tier
 * applies the factors, so scaling is exact and takes no room in a ciphertext.
 *
 * <p>The value is NULL if the addend is NULL and no sum counts a present value. A subtracted count
 * could cancel an added one, so until there is an addend, terms of opposite signs stay apart.
 */
record ScaledSums(List<Term> terms, Value addend) implements Amount {
  /** Each costs the trusted tier a decryption. */
  private static final int MAX_SUMS = 16;

  record Term(Value factor, SecretSum sum) {}

  static ScaledSums of(SecretSum sum) {
    return new ScaledSums(List.of(new Term(Exact.ONE, sum)), Value.ofNull());
  }

  ScaledSums plus(Value number) {
    return new ScaledSums(terms, Exact.sum(addend, number));
  }

  ScaledSums plus(ScaledSums other) {
    Value known = Exact.sum(addend, other.addend);
    List<Term> joined = new ArrayList<>(terms);
    for (Term term : other.terms) {
      absorb(joined, term, !(known instanceof Value.Null));
    }
    if (joined.size() > MAX_SUMS) {
      throw new VertexException(
          "a sum could overflow: with its factors it would need more than %d ciphertexts of %d terms each; emit it and start a new one"
              .formatted(MAX_SUMS, terms.get(0).sum().maxTerms()));
    }
    return new ScaledSums(joined, known);
  }

  @Override
  public Amount times(Value factor) {
    return new ScaledSums(
        terms.stream()
            .map(term -> new Term(Exact.product(term.factor(), factor), term.sum()))
            .toList(),
        Exact.product(addend, factor));
  }

  @Override
  public Stream<SecretSum> sums() {
    return terms.stream().map(Term::sum);
  }

  @Override
  public void writeTo(Cell.Builder cell, Function<Adder.Total, ByteString> wire) {
    if (!(addend instanceof Value.Null)) {
      cell.setClear(Literals.toWire(addend));
    }
    for (Term term : terms) {
      SumCell.Builder sum = term.sum().toWire(wire);
      cell.addSums(
          term.factor().equals(Exact.ONE) ? sum : sum.setFactor(Literals.toWire(term.factor())));
    }
  }

  private static void absorb(List<Term> terms, Term term, boolean maySubtract) {
    for (int i = terms.size() - 1; i >= 0; i--) {
      Term folded = fold(terms.get(i), term, maySubtract);
      if (folded != null) {
        terms.set(i, folded);
        return;
      }
    }
    terms.add(term);
  }

  /** With b/a = p/q in lowest terms, a·S + b·T is (a/q)·(q·S + p·T), if the slots have room. */
  private static @Nullable Term fold(Term left, Term right, boolean maySubtract) {
    SecretSum first = left.sum();
    SecretSum second = right.sum();
    Datum.requireSameKeySet(first.keySet(), second.keySet());
    if (left.factor().equals(right.factor())) {
      return second.terms() <= first.maxTerms() - first.terms()
          ? new Term(left.factor(), first.plus(second))
          : null;
    }
    Fraction a = Exact.fraction(left.factor());
    Fraction b = Exact.fraction(right.factor());
    int signs = a.numerator().signum() * b.numerator().signum();
    boolean bothZero = signs == 0 && a.equals(b);
    if (!bothZero && (signs == 0 || (signs < 0 && !maySubtract))) {
      return null;
    }
    Fraction ratio =
        bothZero
            ? new Fraction(BigInteger.ONE, BigInteger.ONE)
            : new Fraction(
                b.numerator().multiply(a.denominator()), b.denominator().multiply(a.numerator()));
    BigInteger p = ratio.numerator().abs();
    BigInteger q = ratio.denominator();
    BigInteger terms =
        q.multiply(BigInteger.valueOf(first.terms()))
            .add(p.multiply(BigInteger.valueOf(second.terms())));
    if (terms.compareTo(BigInteger.valueOf(first.maxTerms())) > 0) {
      return null;
    }
    first = first.times(q.longValueExact());
    second = second.times(p.longValueExact());
    Value factor = Exact.quotient(a.numerator(), a.denominator().multiply(q));
    return new Term(
        withDecimalsOf(withDecimalsOf(factor, left.factor()), right.factor()),
        signs < 0 ? first.minus(second) : first.plus(second));
  }

  /** So that the sum has as many decimals as it would have had in the clear. */
  private static Value withDecimalsOf(Value factor, Value model) {
    return factor instanceof Value.Decimal number && model instanceof Value.Decimal other
        ? new Value.Decimal(
            number.value().setScale(Math.max(number.value().scale(), other.value().scale())))
        : factor;
  }
}
