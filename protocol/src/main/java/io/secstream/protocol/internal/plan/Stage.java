package io.secstream.protocol.internal.plan;

import java.util.List;

/**
 * Operators that run fused, one instance for each partition of the input. A cloud stage reads one
 * stream; the first trusted stage reads what all of them write, and any other the rows of one
 * vertex. An operator comes after those whose rows it reads.
 *
 * @param pinned the operators whose records go to the output's first partition, to meet others
 */
public record Stage(
    String name,
    Tier tier,
    Topic input,
    Topic output,
    List<Operator> operators,
    List<String> pinned) {
  public Stage {
    operators = List.copyOf(operators);
    pinned = List.copyOf(pinned);
  }
}
