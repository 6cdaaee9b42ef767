package io.secstream.protocol.internal.codec;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.TwosComplement;
import io.secstream.protocol.internal.value.Value;

/** Constants in the form of a column that is not encrypted. */
public final class PlainConstants {
  private PlainConstants() {}

  public static ByteString encode(Column column, Value value) {
    if (column instanceof Column.Packed packed) {
      return ByteString.copyFrom(
          TwosComplement.toBytes(
              PackedForms.pack(packed, value), Envelopes.plainPackedBytes(packed)));
    }
    if (column.key().scheme() == Scheme.SEARCH) {
      return value instanceof Value.Text token
          ? ByteString.copyFromUtf8(token.value())
          : ByteString.EMPTY;
    }
    if (column.key().scheme().isMultiplicative()) {
      return ByteString.copyFrom(ProductForms.plaintexts(value).get(0).toByteArray());
    }
    return ByteString.copyFrom(((Column.Single) column).codec().encode(value));
  }
}
