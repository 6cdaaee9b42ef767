package io.secstream.api;

/** What a vertex does with a field. Later releases may add more. */
public enum Operation {
  /** {@link SecOper#add} and {@link SecOper#subtract}. The cloud learns nothing. */
  ADD,
  /**
   * {@link SecOper#equals(SecField, SecField)}, and use as a key of {@link State}. The cloud learns
   * which values of a low field are equal. A high field, other than the device, moves the vertex to
   * the trusted tier.
   */
  EQUALS,
  /** Nothing but storing and emitting, which the other operations allow too. */
  CARRY
}
