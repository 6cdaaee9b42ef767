package io.secstream.protocol.internal.codec;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.value.Value;

/** Constants in the form of a column that is not encrypted. */
public final class PlainConstants {
  private PlainConstants() {}

  public static ByteString encode(Column column, Value value) {
    Column.Single single = (Column.Single) column;
    if (single.key().scheme() == Scheme.SEARCH) {
      return value instanceof Value.Text token
          ? ByteString.copyFromUtf8(token.value())
          : ByteString.EMPTY;
    }
    return ByteString.copyFrom(single.codec().encode(value));
  }
}
