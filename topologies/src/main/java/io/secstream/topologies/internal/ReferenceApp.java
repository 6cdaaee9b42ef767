package io.secstream.topologies.internal;

import io.secstream.api.SecApp;
import java.util.List;

/** An app of one stream that can make up its own input. */
public interface ReferenceApp extends SecApp {
  /** The lines of an input file. The same seed gives the same lines. */
  List<String> generateFile(long seed);
}
