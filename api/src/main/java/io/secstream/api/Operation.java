package io.secstream.api;

/** What a vertex does with a field or a constant. Later releases may add more. */
public enum Operation {
  /**
   * Adding, subtracting and negating, and multiplying or dividing by a plain number or a public
   * field. The cloud learns nothing.
   */
  ADD,

  /**
   * Multiplying, dividing, negating and raising to a power. The cloud learns nothing. A secret that
   * is declared for {@link #ADD} as well moves the vertex to the trusted tier. Naming one secret
   * together with public fields alone is no such case: it declares {@code ADD} for that secret.
   */
  MULTIPLY,

  /**
   * {@link SecOper#equals(SecField, SecField)}, and use as a key of {@link State}. The cloud learns
   * which values of a low field are equal. A high field, other than the device, moves the vertex to
   * the trusted tier.
   */
  EQUALS,

  /**
   * {@link SecOper#compare(SecField, SecField)}. The cloud learns the order of a low number or
   * time, and the first bit in which two differ. Any other secret moves the vertex to the trusted
   * tier.
   */
  COMPARE,

  /**
   * {@link SecOper#match(SecField, SecField)}, on a string. The cloud learns how many distinct
   * tokens a low text has, and which texts hold each constant. A high field moves the vertex to the
   * trusted tier.
   */
  MATCH,

  /** Nothing but storing and emitting, which the other operations allow too. */
  CARRY
}
