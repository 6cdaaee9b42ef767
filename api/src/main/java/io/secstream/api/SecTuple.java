package io.secstream.api;

/** A reading, or a row that a vertex emitted. Immutable. Only SecStream implements this. */
public interface SecTuple {
  /**
   * The field of this name.
   *
   * @throws VertexException if there is no such field, or the vertex did not declare it
   */
  SecField field(String name);

  /** A copy with one field replaced. */
  SecTuple with(String name, SecField value);
}
