package io.secstream.runtime.internal.trusted;

/** A vertex's share of a trusted stage. */
interface VertexOperator extends TrustedOperator {
  /** Gives a failed row for an input of this time that the vertex never got. */
  void fail(long timeMillis, String reason);
}
