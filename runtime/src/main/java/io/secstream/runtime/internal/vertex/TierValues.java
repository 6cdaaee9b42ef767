package io.secstream.runtime.internal.vertex;

import io.secstream.protocol.internal.plan.VertexCode;
import io.secstream.protocol.internal.wire.Cell;
import org.jspecify.annotations.Nullable;

/** Makes values in the forms in which one tier holds them. */
public interface TierValues {
  /** A value of stored state. */
  Datum revive(VertexCode.@Nullable Input input, Cell cell);

  Datum constant(VertexCode.Given constant, long keySet);
}
