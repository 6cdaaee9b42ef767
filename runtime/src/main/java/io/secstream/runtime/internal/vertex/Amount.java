package io.secstream.runtime.internal.vertex;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.codec.Literals;
import io.secstream.protocol.internal.value.Value;
import io.secstream.protocol.internal.wire.Cell;
import io.secstream.runtime.internal.sums.Adder;
import java.util.function.Function;
import java.util.stream.Stream;

/** A value in the form in which a tier can compute on it. Immutable. */
sealed interface Amount permits Amount.Clear, Amount.Damaged, ScaledSums, ScaledProduct {
  /** Times a number in the clear, which is not NULL. */
  Amount times(Value factor);

  /** The sums that it is made of. */
  default Stream<SecretSum> sums() {
    return Stream.empty();
  }

  void writeTo(Cell.Builder cell, Function<Adder.Total, ByteString> wire);

  /** A value that this tier can read. */
  record Clear(Value value) implements Amount {
    @Override
    public Amount times(Value factor) {
      return new Clear(Exact.product(value, factor));
    }

    @Override
    public void writeTo(Cell.Builder cell, Function<Adder.Total, ByteString> wire) {
      cell.setClear(Literals.toWire(value));
    }
  }

  /** A sum or product that could not be re-encrypted. So is all that is computed from it. */
  record Damaged(String reason) implements Amount {
    @Override
    public Amount times(Value factor) {
      return this;
    }

    @Override
    public void writeTo(Cell.Builder cell, Function<Adder.Total, ByteString> wire) {
      cell.setDamage(reason);
    }
  }
}
