package io.secstream.compiler.internal;

import io.secstream.compiler.internal.explain.Explanation;
import io.secstream.protocol.internal.plan.Plan;

/** A plan, and the account of it that {@code explain} prints. */
public record Compilation(Plan plan, Explanation explanation) {}
