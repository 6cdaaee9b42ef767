package io.secstream.protocol.internal.query;

import java.util.List;

/**
 * The joins that the cloud makes for each reading, and the check that each joined row must pass.
 */
public record Selection(List<Lookup> lookups, Check check) {
  public static final Selection EVERYTHING = new Selection(List.of(), Check.always());

  public Selection {
    lookups = List.copyOf(lookups);
  }

  /** Finds the table's rows whose {@code keyColumns} have the bytes of the {@code probes}. */
  public record Lookup(String table, List<ColumnRef> probes, List<Integer> keyColumns) {
    public Lookup {
      probes = List.copyOf(probes);
      keyColumns = List.copyOf(keyColumns);
    }
  }
}
