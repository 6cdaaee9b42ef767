package io.secstream.compiler.internal.planner;

import io.secstream.protocol.internal.plan.Constant;
import io.secstream.protocol.internal.plan.Operator;
import io.secstream.protocol.internal.plan.Source;
import java.util.List;
import java.util.Map;

/**
 * One stream's share of a plan.
 *
 * @param trustedReasons why a query or vertex runs wholly in the trusted tier, by its name
 */
public record StreamPlan(
    Source source,
    List<Operator> cloudOperators,
    List<Operator> trustedOperators,
    List<Constant> constants,
    Map<String, String> trustedReasons) {}
