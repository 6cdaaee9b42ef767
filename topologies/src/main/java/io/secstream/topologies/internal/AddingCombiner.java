package io.secstream.topologies.internal;

import io.secstream.api.SecCombiner;
import io.secstream.api.SecOper;
import io.secstream.api.SecTuple;
import java.util.List;

/**
 * Merges the rows that a vertex emitted under different key sets or in different partitions, by
 * adding them up.
 */
public record AddingCombiner(List<String> keyFields, List<String> sums) implements SecCombiner {
  @Override
  public SecTuple combine(SecTuple left, SecTuple right) {
    SecTuple merged = left;
    for (String sum : sums) {
      merged = merged.with(sum, SecOper.add(left.field(sum), right.field(sum)));
    }
    return merged;
  }
}
