package io.secstream.runtime.internal.trusted;

import static java.util.Objects.requireNonNull;

import io.secstream.protocol.internal.plan.Plan;
import io.secstream.runtime.internal.query.ClearTables;
import io.secstream.runtime.internal.table.Editions;
import io.secstream.runtime.internal.table.TableSource;
import java.util.HashMap;
import java.util.Map;

/**
 * What opens the ciphertexts and tables of each generation of contracts that the plan still takes.
 */
final class Generations {
  /** Those of one generation. */
  record Opening(Openers openers, ClearTables tables) {}

  private final Map<Integer, Opening> byGeneration = new HashMap<>();
  private final Editions editions = new Editions();

  Generations(Plan plan, TableSource source, TrustedKeys keys) {
    for (Plan version : plan.versions()) {
      byGeneration.computeIfAbsent(version.generation(), absent -> open(version, source, keys));
    }
  }

  Opening of(Plan version) {
    return requireNonNull(byGeneration.get(version.generation()));
  }

  Editions editions() {
    return editions;
  }

  long decryptions() {
    return byGeneration.values().stream().mapToLong(each -> each.openers().decryptions()).sum();
  }

  void forgetKeys() {
    byGeneration.values().forEach(each -> each.openers().forgetKeys());
  }

  private Opening open(Plan version, TableSource source, TrustedKeys keys) {
    Openers openers = new Openers(version, keys);
    TableSource own =
        (table, edition) ->
            keys.readable(
                source.fetch(table, edition).stream()
                    .filter(chunk -> chunk.getGeneration() == version.generation())
                    .toList());
    return new Opening(openers, new ClearTables(own, editions, openers::open));
  }
}
