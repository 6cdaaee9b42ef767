package io.secstream.runtime.internal.trusted;

import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.wire.Row;

/** A vertex's share of a trusted stage. */
interface VertexOperator extends TrustedOperator {
  /** Takes what the cloud's operator of the vertex's name sends from a stream. */
  interface Intake {
    void accept(String stream, Row row);
  }

  /** That for the columns which some version of the plan has for this vertex. */
  Intake intake(Operator definition, Openers openers);

  /** Gives a failed row for an input of this time that the vertex never got. */
  void fail(long timeMillis, String reason);
}
