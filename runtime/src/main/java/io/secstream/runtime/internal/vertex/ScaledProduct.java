package io.secstream.runtime.internal.vertex;

import com.google.protobuf.ByteString;
import io.secstream.api.VertexException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.evaluate.MultiplicativeCiphertext;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.protocol.internal.wire.ProductCell;
import io.secstream.runtime.internal.sums.Adder;
import io.secstream.runtime.internal.sums.Multiplier;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A secret fraction times a factor in the clear, which also holds the decimal point. The value is
 * NULL if the fraction comes of a division by zero.
 */
record ScaledProduct(Value factor, MultiplicativeCiphertext<?> fraction, int column, long keySet)
    implements Amount {
  @Override
  public Amount times(Value more) {
    return new ScaledProduct(Exact.product(factor, more), fraction, column, keySet);
  }

  Amount times(ScaledProduct other) {
    Datum.requireSameKeySet(keySet, other.keySet);
    return with(
        Exact.product(factor, other.factor), () -> Multiplier.product(fraction, other.fraction));
  }

  Amount toThePowerOf(int exponent) {
    Value power = Exact.power(factor, exponent);
    return power instanceof Value.Null
        ? new Clear(power)
        : with(power, () -> exponent == -1 ? fraction.invert() : fraction.power(exponent));
  }

  @Override
  public void writeTo(Cell.Builder cell, Function<Adder.Total, ByteString> wire) {
    cell.setProduct(
        ProductCell.newBuilder()
            .setColumn(column)
            .setKeySet(keySet)
            .setData(ByteString.copyFrom(fraction.toBytes()))
            .setNumeratorBound(ByteString.copyFrom(fraction.numeratorBound().toByteArray()))
            .setDenominatorBound(ByteString.copyFrom(fraction.denominatorBound().toByteArray()))
            .setFactor(Literals.toWire(factor)));
  }

  private Amount with(Value newFactor, Supplier<MultiplicativeCiphertext<?>> result) {
    try {
      return new ScaledProduct(newFactor, result.get(), column, keySet);
    } catch (PlaintextRangeException e) {
      throw new VertexException(
          "a product could overflow, by the declared ranges of its factors; narrow those, or emit it and start a new one",
          e);
    }
  }
}
