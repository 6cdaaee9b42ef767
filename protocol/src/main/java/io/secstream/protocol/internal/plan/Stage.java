package io.secstream.protocol.internal.plan;

import java.util.List;

/**
 * Operators that run fused, one instance for each partition of the input. A cloud stage reads one
 * stream; the first trusted stage reads what all of them write, and any other the rows of one
 * vertex. An operator comes after those whose rows it reads.
 *
 * @param pinned the operators whose records go to the output's first partition, to meet others
 * @param rekeyed the vertices whose state is keyed by device. When a device changes its key set,
 *     its state goes to the output, and the first trusted stage returns it re-encrypted on the
 *     input
 */
public record Stage(
    String name,
    Tier tier,
    Topic input,
    Topic output,
    List<Operator> operators,
    List<String> pinned,
    List<String> rekeyed) {
  public Stage {
    operators = List.copyOf(operators);
    pinned = List.copyOf(pinned);
    rekeyed = List.copyOf(rekeyed);
  }

  /** A stage whose state never changes its key set. */
  public Stage(
      String name,
      Tier tier,
      Topic input,
      Topic output,
      List<Operator> operators,
      List<String> pinned) {
    this(name, tier, input, output, operators, pinned, List.of());
  }
}
