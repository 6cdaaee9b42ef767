package io.secstream.history.internal.query;

import java.util.LinkedHashSet;
import java.util.Set;

/** What the trusted tier has done for a query so far. */
final class Work {
  final Set<String> obstacles = new LinkedHashSet<>();
  long entries;
  long groups;
}
