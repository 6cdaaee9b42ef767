package io.secstream.protocol.internal.plan;

import io.secstream.protocol.internal.value.Value;

/**
 * A secret of the app that the cloud gets only encrypted: once for each key set, in the form of a
 * column.
 *
 * @param stream the name of the column's contract
 * @param value one that the column {@linkplain Column.Single#holds holds}; under {@code SEARCH},
 *     the token to find; for a packed column, one that each slot takes; under a multiplicative
 *     scheme any number, whose decimals and bounds its user must know
 */
public record Constant(String id, String stream, int column, Value value) {
  @Override
  public String toString() {
    return "constant '" + id + "'";
  }
}
