package io.secstream.protocol.internal.plan;

/** Names one key of each key set. Columns share a key just when scheme and family are the same. */
public record KeyFamily(Scheme scheme, String name) {
  /** The compiler packs columns for keys of this size, and the key manager makes them so. */
  public static final int PAILLIER_MODULUS_BITS = 2048;

  @Override
  public String toString() {
    return scheme.label() + " key '" + name + "'";
  }
}
