"""Textbook systems of one to four variables, from stiff decay to chaos, as noisy records with their truth."""
import random
from math import cos, exp, log, sin, tan

SYSTEMS = {
    "rc": (lambda x: [(2-x/1.5)/1.7], [8]),
    "growth": (lambda x: [.3*x], [2]),
    "stiffdecay": (lambda x: [-6*x], [5]),
    "logistic": (lambda x: [.9*x*(1-x/50)], [1.5]),
    "sharplogistic": (lambda x: [3*x*(1-x)], [.001]),
    "gompertz": (lambda x: [-.5*x*log(x/9)], [.3]),
    "drag": (lambda x: [9.8-.003*x*x], [1]),
    "allee": (lambda x: [.2*x*(1-x/100)*(x/5-1)], [6]),
    "pitch": (lambda x: [.2*x+.6*x**3-.1*x**5], [.2]),
    "phase": (lambda x: [1.2-sin(x)], [-2]),
    "switch": (lambda x: [.15-.5*x+x*x/(1+x*x)], [.01]),
    "autocat": (lambda x: [2*x-.7*x*x], [.1]),
    "quad": (lambda x: [-2*x*x], [6]),
    "slowblow": (lambda x: [.09*x*x], [1]),
    "harm": (lambda x, y: [y, -2.5*x], [.5, 0]),
    "fastharm": (lambda x, y: [y, -16*x], [1, 0]),
    "damped": (lambda x, y: [y, -5*x-.5*y], [.2, 1]),
    "lv": (lambda x, y: [x*(2-1.2*y), y*(x-2.5)], [7, 3]),
    "lvspiky": (lambda x, y: [x*(1.5-y), y*(x-3)], [.4, 1]),
    "compete": (lambda x, y: [x*(3-x-2*y), y*(2-x-y)], [4, 4.5]),
    "pend": (lambda x, y: [y, -sin(x)], [2.8, 0]),
    "pendrot": (lambda x, y: [y, 1.3-sin(x)-.6*y], [0, 0]),
    "vdp": (lambda x, y: [y, .8*(1-x*x)*y-x], [1, 0]),
    "relax": (lambda x, y: [4*(y-x**3/3+x), -x/4*2], [.5, 0]),
    "bruss": (lambda x, y: [1-4*x+x*x*y, 3*x-x*x*y], [1, 1]),
    "selkov": (lambda x, y: [-x+.08*y+x*x*y, .6-.08*y-x*x*y], [.3, 2.5]),
    "duff": (lambda x, y: [y, x-x**3-.2*y], [2, 0]),
    "fhn": (lambda x, y: [3*(x-x**3/3+y), -(x-.2+.2*y)/3], [-1, 1]),
    "sir": (lambda x, y: [-.5*x*y, .5*x*y-.4*y], [8, .3]),
    "glider": (lambda x, y: [-sin(y)-.1*x*x, x-cos(y)/x], [4, .5]),
    "dipole": (lambda x, y: [x*x-y*y, 2*x*y], [1, .3]),
    "toggle": (lambda x, y: [4/(1+y**3)-x, 4/(1+x**3)-y], [3, 3.2]),
    "cdima": (lambda x, y: [10-x-4*x*y/(1+x*x), 2*x*(1-y/(1+x*x))], [.3, .5]),
    "mm": (lambda x, y: [-8*x*(1-y)+2*y, 8*x*(1-y)-3*y], [3, 0]),
    "magnets": (lambda x, y: [.4*sin(x-y)-sin(x), .4*sin(y-x)-sin(y)], [2.5, -.4]),
    "holling": (lambda x, y: [x*(5-x-y/(1+x))*.9, y*(x/(1+x)-.1*y)*2], [1, 1]),
    "hopf": (lambda x, y: [x-3*y-x*(x*x+y*y), 3*x+y-y*(x*x+y*y)], [.05, 0]),
    "shear": (lambda x, y: [cos(x)/tan(y), (cos(y)**2+3*sin(y)**2)*sin(x)], [1, .6]),
    "gray": (lambda x, y: [.5*(1-x)-x*y*y*3, 3*x*y*y-.55*y], [1.2, .4]),
    "lorenzcalm": (lambda x, y, z: [6*(y-x), x*(12-z)-y, x*y-1.8*z], [2, 7, 12]),
    "lorenz": (lambda x, y, z: [10*(y-x), x*(28-z)-y, x*y-8/3*z], [2, 8, 12]),
    "lorenzper": (lambda x, y, z: [10*(y-x), x*(100-z)-y, x*y-8/3*z], [2, 8, 12]),
    "rosscalm": (lambda x, y, z: [-4*(y+z), 4*(x-.2*y), 4*(.2+z*(x-5.7))], [3, 1, .6]),
    "rossper": (lambda x, y, z: [-4*(y+z), 4*(x+.1*y), 4*(.2+z*(x-5.7))], [3, 1, .6]),
    "ross": (lambda x, y, z: [-4*(y+z), 4*(x+.2*y), 4*(.2+z*(x-5.7))], [3, 1, .6]),
    "euler": (lambda x, y, z: [-2*y*z, 1.25*x*z, -.5*x*y], [1, 0, .9]),
    "chain": (lambda x, y, z: [-5*x, 5*x-y, y-.1*z], [1, 0, 0]),
    "repress": (lambda x, y, z: [2*(10/(1+z**3)-x), 2*(10/(1+x**3)-y), 2*(10/(1+y**3)-z)], [1, 1.5, 2]),
    "thomas": (lambda x, y, z: [2*(sin(y)-.2*x), 2*(sin(z)-.2*y), 2*(sin(x)-.2*z)], [1, 0, -.5]),
    "laser": (lambda x, y, z: [.3*(y-x), .5*(x*z-y), .4*(3-z-2*x*y)], [1.5, 1, .6]),
    "aizawa": (lambda x, y, z: [(z-.7)*x-3.5*y, 3.5*x+(z-.7)*y, .6+.95*z-z**3/3-(x*x+y*y)*(1+.25*z)+.1*z*x**3], [.1, 0, .1]),
    "chenlee": (lambda x, y, z: [5*x-y*z, -10*y+x*z, -3.8*z+x*y/3], [10, -10, -12]),
    "seir": (lambda s, e, i, r: [-1.5*s*i, 1.5*s*i-.8*e, .8*e-.3*i, .3*i], [.9, .08, .02, 0]),
    "coupled": (lambda a, b, c, d: [b, -2*a+c, d, -2*c+a], [1, 0, 0, 0]),
    "rivalry": (lambda a, b, c, d: [-a+1/(1+exp(1.5*c+.9*b-1.4)*1), (a-b)*.3, -c+1/(1+exp(1.5*a+.9*d-1.4)), (c-d)*.3], [2, -.5, -1, .3]),
    "kepler": (lambda x, y, u, v: [u, v, -x/(x*x+y*y)**1.5, -y/(x*x+y*y)**1.5], [1, 0, 0, .85]),
}
TIMES = [10 * i / 149 for i in range(150)]


def truth(slope, state, steps=100):
    """The states at TIMES, by the classical Runge-Kutta method."""
    h, path = TIMES[1] / steps, [state]
    for _ in TIMES[1:]:
        for _ in range(steps):
            stages = [slope(*state)]
            for share in (0.5, 0.5, 1):
                stages.append(slope(*(z + share * h * k for z, k in zip(state, stages[-1]))))
            state = [z + h / 6 * (a + 2 * b + 2 * c + d) for z, a, b, c, d in zip(state, *stages)]
        path.append(state)
    return path


def write_records(folder):
    """NAME.csv has 105 of the times with 2 % noise, and NAME.true all of them. Yields each NAME.csv with the true path."""
    generator = random.Random(0)
    for name, (slope, start) in SYSTEMS.items():
        path = truth(slope, start)
        noisy = [[value * generator.gauss(1, 0.02) for value in state] for state in path]
        for suffix, states, rows in (("csv", noisy, [0, *sorted(generator.sample(range(1, 150), 104))]), ("true", path, range(150))):
            lines = [["t", *"xyzw"[:len(start)]], *([TIMES[row], *states[row]] for row in rows)]
            (folder / f"{name}.{suffix}").write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
        yield folder / f"{name}.csv", path
