package io.secstream.schema;

/** How much the cloud may learn of a field. The compiler never picks a scheme that reveals more. */
public enum Sensitivity {
  /** The value travels in the clear. */
  NONE,
  /**
   * The cloud may learn which values are equal, their order, and which texts hold a token, as far
   * as a query or vertex needs that.
   */
  LOW,
  /** The cloud learns nothing of the value. This is the default. */
  HIGH
}
