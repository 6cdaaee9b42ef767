package io.secstream.compiler.internal.vertex;

import io.secstream.api.Operation;
import io.secstream.compiler.internal.logical.LogicalVertex;
import io.secstream.schema.StreamSchema;
import java.util.ArrayList;
import java.util.List;

/**
 * MULTIPLY(secret, public…) = ADD(secret), MULTIPLY(public…). An additive ciphertext takes public
 * factors, so the products can still be summed in the cloud.
 */
final class PublicFactors {
  private PublicFactors() {}

  static LogicalVertex apply(LogicalVertex vertex, StreamSchema schema) {
    List<LogicalVertex.Use> uses = new ArrayList<>();
    for (LogicalVertex.Use use : vertex.uses()) {
      List<String> secrets = secretsOf(use.names(), vertex, schema);
      List<String> others = use.names().stream().filter(name -> !secrets.contains(name)).toList();
      if (use.operation() != Operation.MULTIPLY || secrets.isEmpty() || others.isEmpty()) {
        uses.add(use);
        continue;
      }
      // Apart from the secrets, or two that each meet one public field would share a key.
      uses.add(new LogicalVertex.Use(Operation.MULTIPLY, others));
      boolean scaled = secrets.size() == 1 && !multipliesBySecret(secrets.get(0), vertex, schema);
      uses.add(new LogicalVertex.Use(scaled ? Operation.ADD : Operation.MULTIPLY, secrets));
    }
    return vertex.withUses(List.copyOf(uses));
  }

  private static boolean multipliesBySecret(
      String secret, LogicalVertex vertex, StreamSchema schema) {
    return vertex.namedTogether(Operation.MULTIPLY).stream()
        .filter(names -> names.contains(secret))
        .anyMatch(
            names ->
                names.stream().allMatch(secret::equals)
                    || secretsOf(names, vertex, schema).size() > 1);
  }

  private static List<String> secretsOf(
      List<String> names, LogicalVertex vertex, StreamSchema schema) {
    return names.stream().distinct().filter(name -> vertex.isSecret(name, schema)).toList();
  }
}
