package io.secstream.protocol.internal.plan;

/** Names one key of each key set. Columns share a key just when scheme and family are the same. */
public record KeyFamily(Scheme scheme, String name) {

  @Override
  public String toString() {
    return scheme.label() + " key '" + name + "'";
  }
}
