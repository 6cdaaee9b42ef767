package io.secstream.compiler.internal.explain;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Which operators feed which. */
record Flow(List<Explanation.OperatorEntry> all) {
  List<Explanation.OperatorEntry> inputsOf(Explanation.OperatorEntry operator) {
    return all.stream()
        .filter(
            other -> operator.inputs().contains(new Explanation.Input(other.name(), other.tier())))
        .toList();
  }

  /** The operators that no other reads. */
  List<Explanation.OperatorEntry> ends() {
    Set<Explanation.OperatorEntry> read = new HashSet<>();
    all.forEach(operator -> read.addAll(inputsOf(operator)));
    return all.stream().filter(operator -> !read.contains(operator)).toList();
  }

  /** These operators in their order, each after all that feeds it. */
  List<Explanation.OperatorEntry> leadingTo(List<Explanation.OperatorEntry> operators) {
    Set<Explanation.OperatorEntry> ordered = new LinkedHashSet<>();
    operators.forEach(operator -> addAfterInputs(operator, ordered));
    return List.copyOf(ordered);
  }

  private void addAfterInputs(
      Explanation.OperatorEntry operator, Set<Explanation.OperatorEntry> ordered) {
    if (!ordered.contains(operator)) {
      inputsOf(operator).forEach(input -> addAfterInputs(input, ordered));
      ordered.add(operator);
    }
  }
}
