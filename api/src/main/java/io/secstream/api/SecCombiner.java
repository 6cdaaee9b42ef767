package io.secstream.api;

import java.util.List;

/**
 * Merges the rows of a vertex that ran on parts of its input.
 *
 * <p>Ciphertexts under different keys never meet, so the cloud runs such a vertex once for each key
 * set and partition. The trusted tier then merges the rows that were emitted at the same {@link
 * Context#time} and agree on the {@link #keyFields}. The merged row must be what the vertex would
 * have emitted on the whole input, however that was split: true of sums that a timer emits, but not
 * of a running total emitted for each reading.
 */
public interface SecCombiner {
  /** The output fields that tell results of the same time apart. */
  List<String> keyFields();

  /** Merges two rows, in any order. All of {@link SecOper} works on their fields. */
  SecTuple combine(SecTuple left, SecTuple right);
}
