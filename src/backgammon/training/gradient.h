/* Backpropagation. Each function adds the gradient of one example's loss to `gradient`. The order
 * of every sum is fixed, so the plain and the modern version give the same bits. */
#pragma once

#include "backgammon/training/example.h"
#include "backgammon/training/model.h"

typedef struct {
    /* The loss is the outputs' cross-entropy, a win counting twice as it does in equity. Returns
     * the error in equity. */
    float (*of_net)(const RealNet *net, const Example *example, RealNet *gradient);

    /* The loss is Huber's, of the lead over the rival. Returns the error in that lead. */
    float (*of_screen)(const RealScreen *screen, const Example *example, RealScreen *gradient);
} Gradients;

Gradients gradients_for(bool modern_cpu);
