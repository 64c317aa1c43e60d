"""Each of your outputs holds only the product for the kernel's last cell. Add up all the products:
look for `=` where you mean `+=`.
"""


def cross_correlate(image, kernel):
    return image[kernel.shape[0] - 1 :, kernel.shape[1] - 1 :] * kernel[-1, -1]
