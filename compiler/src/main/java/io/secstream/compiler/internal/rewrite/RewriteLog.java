package io.secstream.compiler.internal.rewrite;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The rewrites that have fired, for {@code explain}. */
public final class RewriteLog {
  /**
   * One firing.
   *
   * @param subject the query or stream that it changed
   */
  public record Entry(String rewrite, String subject, String change) {}

  /** Takes the firings in one subject. */
  public interface Notes {
    void add(String rewrite, String change);
  }

  private final Set<Entry> entries = new LinkedHashSet<>();

  public Notes about(String subject) {
    return (rewrite, change) -> entries.add(new Entry(rewrite, subject, change));
  }

  public List<Entry> entries() {
    return List.copyOf(entries);
  }
}
